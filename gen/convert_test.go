package gen_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/diag"
)

const pinCRD = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: pins.demo.test}, spec: {
  group: demo.test, scope: Namespaced, names: {kind: Pin, plural: pins}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {
    type: object, properties: {spec: {type: object, properties: {
      size: {type: integer}, note: {type: string}, tags: {type: array, items: {type: string}},
      free: {x-kubernetes-preserve-unknown-fields: true},
      pinRef: {type: object, properties: {name: {type: string}, kind: {type: string}}}}}}}}}]}}`

func pin(metadata, spec string) string {
	return "---\n{apiVersion: demo.test/v1, kind: Pin, metadata: {" + metadata + "}, spec: {" + spec + "}}\n"
}

func builtIn(kind, metadata, rest string) string {
	return "---\n{apiVersion: v1, kind: " + kind + ", metadata: {" + metadata + "}, " + rest + "}\n"
}

// convertText returns all that a user would see: the program and the warnings, or the errors.
func convertText(t *testing.T, language, manifests, state string, imports bool) string {
	t.Helper()
	dir, running := t.TempDir(), gen.Running{Import: imports}
	cfg := &config.Config{Name: "demo", CRDs: []string{filepath.Join(dir, "crd.yaml")}}
	check(t, os.WriteFile(cfg.CRDs[0], []byte(pinCRD), 0o600))
	if state != "" {
		running.State = filepath.Join(dir, "state.json")
		check(t, os.WriteFile(running.State, []byte(state), 0o600))
	}
	converted, err := gen.ConvertRunning(t.Context(), cfg, gen.Options{Stdin: strings.NewReader(manifests)}, language, []string{"-"}, running)
	if err != nil {
		return "error: " + err.Error()
	}
	return string(converted.Source) + diag.Errors(converted.Warnings).Error()
}

func TestConvertChangesNothingInSilence(t *testing.T) {
	for _, c := range []struct{ manifests, want string }{
		{pin("name: a, labels: {version: 1.10}", ""), "labels.version must be of type string, not number; put it in quotes"},
		{pin("name: a, annotations: {zip: 01234}", ""), "annotations.zip must be of type string, not integer"},
		{builtIn("ConfigMap", "name: a", "data: {port: 0x1F}"), "ConfigMap.data.port must be of type string"},
		{builtIn("Secret", "name: a", "stringData: {pin: 0123}"), "Secret.stringData.pin must be of type string"},
		{pin("name: a", "free: {apiVersion: v1, kind: Secret, stringData: {pin: 0123}}"), "stringData.pin must be of type string"},
		{builtIn("ResourceQuota", "name: a", "spec: {hard: {pods: 9007199254740993}}"), `pods: "9007199254740993"`},
		{pin("name: a", "size: 9007199254740992"), "size: 9007199254740992,"},
		{pin("name: a", "size: 9007199254740993"), "Pin.spec.size is an integer beyond ±2^53"},
		{pin("name: a", "free: [-9223372036854775807]"), "Pin.spec.free[0] is an integer beyond"},
		{pin("name: a", "free: 123456789012345678901234"), "Pin.spec.free is an integer beyond"},
		{pin("name: a", "free: .inf"), "a number that JSON cannot hold"},
		{pin("name: a", "note: !!binary aGk="), `note: "hi"`},
		{pin("name: a", "free: {user: null}"), "user: null"},
		{pin("name: a", "free: {kind: AllowList, items: [{a: b}]}"), "a: \"b\",\n                },"},
		{pin("name: a", "tags: [a, null]"), "Pin.spec.tags[1] must be of type string, not null"},
		{pin("name: a", "colour: null"), `has no field "colour"`},
		{builtIn("ConfigMap", "name: a", "data: {empty: null}"), "warning: ConfigMap.data.empty is null, and is left out"},
		{builtIn("ConfigMap", "name: a", "data: {on: a}"), "warning: ConfigMap.data.on keeps its key as written, where kubectl sends true"},
		{pin("name: a", "free: {1.10: a}"), "warning: Pin.spec.free.1.10 keeps its key as written, where kubectl sends 1.1;"},
		{builtIn("Service", "name: a", "status: {loadBalancer: {}}"), "warning: Service.status is left out"},
		{builtIn("ConfgMap", "name: a", ""), `did you mean "ConfigMap"?`},
		{pin("name: a", "") + pin("name: a", "size: 1"), "warning: Pin a is also at <stdin>:2:1"},
		{strings.Replace(pinCRD, "integer", "number", 1), "warning: the program installs the SDK's own pins.demo.test"},
		// Ref() is used only where it returns just what was written, and never in a circle.
		{pin("name: a", "pinRef: {name: b, kind: Pin}") + pin("name: b", ""), "pinRef: bPin.ref()"},
		{pin("name: a", "pinRef: {name: b}") + pin("name: b", ""), "{ dependsOn: [bPin] }"},
		{pin("name: a", "pinRef: {name: b, kind: Pin}") + pin("name: b, namespace: other", ""), `kind: "Pin"`},
		{pin("name: a", "pinRef: {name: b, kind: Pin}") + pin("name: b", "pinRef: {name: a, kind: Pin}"), `kind: "Pin"`},
	} {
		if got := convertText(t, "typescript", c.manifests, "", false); !strings.Contains(got, c.want) {
			t.Errorf("%s\ngives no %q in:\n%s", c.manifests, c.want, got)
		}
	}
}

func TestConvertPrintsNoCopyOfASecret(t *testing.T) {
	const data = "stringData: {password: CANARY-1}"
	secret := builtIn("Secret", "name: s", data)
	for _, manifests := range []string{
		builtIn("Secret", `name: s, annotations: {tool/copy: "was CANARY-1"}`, data),
		builtIn("Secret", `name: s, annotations: {tool/copy: Q0FOQVJZLTE=}`, data),
		builtIn("Secret", `name: s, annotations: {tool/copy: CANARY-1}`, "data: {password: Q0FOQVJZLTE=}"),
		builtIn("Secret", `name: s, annotations: {tool/original: '{"stringData":{"password":"CANARY-old"}}'}`, data),
		builtIn("Secret", `name: s, annotations: {tool/packed: H4sICANARY}`, data),
		builtIn("Secret", `name: s, labels: {copy: CANARY-1}`, data),
		pin(`name: a, annotations: {tool/original: '{"kind":"Secret","data":{"password":"CANARY-old"}}'}`, ""),
		pin(`name: a, annotations: {tool/copy: "it is CANARY"}`, "free: {apiVersion: v1, kind: Secret, stringData: {p: CANARY}}"),
		pin("name: a", `note: "postgres://me:CANARY-1@db"`) + secret,
		pin("name: a", `note: "CANARY in a mine"`) + builtIn("Secret", "name: s", "stringData: {phrase: CANARY in a mine}"),
		builtIn("ConfigMap", "name: a", "data: {name: CANARY-1}") + secret,
		"{apiVersion: v1, kind: SecretList, items: [{metadata: {name: s, annotations: {copy: CANARY-1}}, " + data + "}]}",
	} {
		for _, language := range []string{"go", "typescript"} {
			got := convertText(t, language, manifests, "", false)
			if strings.Contains(got, "CANARY") || strings.Contains(got, "Q0FOQVJZ") || !strings.Contains(got, "equireSecret(") {
				t.Errorf("%s\ngives:\n%s", manifests, got)
			}
		}
	}
	if got := convertText(t, "go", builtIn("Secret", "name: s", "stringData: {password: *CANARY}"), "", false); strings.Contains(got, "CANARY") || !strings.Contains(got, "<stdin>:2") {
		t.Error(got)
	}
	// One line of a file in a Secret stays in the source.
	if got := convertText(t, "go", pin("name: a", `note: "enabled: true"`)+builtIn("Secret", "name: s", `stringData: {file: "enabled: true\nkey: x"}`), "", false); !strings.Contains(got, `"enabled: true"`) {
		t.Error(got)
	}
	// A word that a Secret happens to hold stays in the source.
	if got := convertText(t, "go", pin("name: a", "note: postgres")+builtIn("Secret", "name: s", "stringData: {user: postgres}"), "", false); !strings.Contains(got, `"postgres"`) {
		t.Error(got)
	}
}

func TestConvertWarnsOfWhatAStackWouldLose(t *testing.T) {
	const parent = "urn:pulumi:dev::app::kubernetes:yaml:ConfigFile::files"
	state := func(provider string, tokensAndIDs ...string) string {
		var resources []string
		for _, text := range tokensAndIDs {
			token, id, _ := strings.Cut(text, " ")
			resources = append(resources, `{"urn": "urn:pulumi:dev::app::kubernetes:yaml:ConfigFile$kubernetes:`+token+`::`+id+`", "custom": true, "id": "`+id+
				`", "type": "kubernetes:`+token+`", "parent": "`+parent+`", "provider": "urn:pulumi:dev::app::pulumi:providers:kubernetes::`+provider+`::1"}`)
		}
		return `{"version": 3, "deployment": {"resources": [` + strings.Join(resources, ",") + `]}}`
	}
	const one, two = "demo.test/v1beta1:Pin one/a", "demo.test/v1:Pin two/a"
	for _, c := range []struct {
		manifests, state string
		imports          bool
		want             string
	}{
		{pin("name: a", ""), state("default_4_32_0", one), false, "::kubernetes:yaml:ConfigFile$kubernetes:demo.test/v1beta1:Pin::one/a`] });\n"},
		{pin("name: a", "") + pin("name: a, namespace: one", ""), state("default", one, two), false, "Pin::two/a`"},
		{pin("name: a", ""), state("default", one, two), false, "as both one/a and two/a; give this object its namespace"},
		{pin("name: a, namespace: one", ""), state("default", one, two), false, `Pin two/a is not in the input, and Pulumi deletes it if "files" leaves`},
		{pin("name: a", ""), state("default", one), false, "Pin a names no namespace, and runs in one"},
		{pin("name: a", ""), state("edge", one), false, `objects on the provider "edge"`},
		{pin("name: b", ""), state("default", one), false, "has no Pin b, so the program creates it"},
		{pin("name: b, namespace: one", ""), state("default", one), true, `import: "one/b"`},
		{builtIn("Service", "name: b", ""), "", true, "});\nwarning: objects of Kubernetes' own kinds, and those with secrets, are adopted"},
		{pin("generateName: b-", ""), "", true, "cannot be imported"},
		{pinCRD, state("default", "apiextensions.k8s.io/v1:CustomResourceDefinition pins.demo.test"), false, "CustomResourceDefinition::pins.demo.test`"},
		{pin("name: a", ""), "{}", false, "this is no stack's state"},
	} {
		if got := convertText(t, "typescript", c.manifests, c.state, c.imports); !strings.Contains(got, c.want) {
			t.Errorf("%s\ngives no %q in:\n%s", c.manifests, c.want, got)
		}
	}
}

func TestConvertWarnsOfAnotherFileOfAConfigGroup(t *testing.T) {
	const group = "urn:pulumi:dev::app::kubernetes:yaml:ConfigGroup"
	const file = group + "$kubernetes:yaml:ConfigFile"
	var resources []string
	for _, name := range []string{"a", "b"} {
		resources = append(resources, `{"urn": "`+file+`::`+name+`.yaml", "parent": "`+group+`::all"}`,
			`{"urn": "`+file+`$kubernetes:demo.test/v1:Pin::`+name+`", "custom": true, "id": "default/`+name+
				`", "type": "kubernetes:demo.test/v1:Pin", "parent": "`+file+`::`+name+`.yaml"}`)
	}
	got := convertText(t, "typescript", pin("name: a", ""), `{"deployment": {"resources": [`+strings.Join(resources, ",")+`]}}`, false)
	if !strings.Contains(got, `Pin default/b is not in the input, and Pulumi deletes it if "all" leaves`) || strings.Contains(got, "names no namespace") {
		t.Error(got)
	}
}
