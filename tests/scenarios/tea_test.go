package scenarios

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing/fstest"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// The scenarios of awkward installs make their own charts, of a "tea" operator with a Kettle. Each site has an API
// group of its own, so they share a cluster.

func (s *site) group() string { return "tea." + s.namespace + ".test" }

func (s *site) kettlesPath() string { return rig.CRDs + "kettles." + s.group() }

// kettles is the CRD, with two versions whose specs have the given text fields.
func (s *site) kettles(fields ...string) string {
	properties := ""
	for _, field := range fields {
		properties += field + ": {type: string}, "
	}
	return fmt.Sprintf(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: kettles.%[1]s
spec:
  group: %[1]s
  scope: Namespaced
  names: {kind: Kettle, plural: kettles}
  versions:
    - {name: v1, served: true, storage: true, schema: %[2]s}
    - {name: v1beta1, served: true, storage: false, schema: %[2]s}
`, s.group(), "{openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {"+properties+"}}}}}")
}

// withMetadata adds a line to a manifest's metadata.
func withMetadata(manifest, line string) string {
	return strings.Replace(manifest, "\nmetadata:\n", "\nmetadata:\n  "+line+"\n", 1)
}

func kept(crd string) string {
	return withMetadata(crd, "annotations: {helm.sh/resource-policy: keep}")
}

// files are a chart's, beside its Chart.yaml, its values.yaml and a ConfigMap that shows the value "note".
type files = map[string]string

// tea is an SDK that a scenario has made.
type tea struct {
	s *site
	// dir is the chart's folder, and name the SDK's in a declaration.
	dir, name string
}

func (s *site) chart(version string, own files) tea {
	all := fstest.MapFS{
		"Chart.yaml":        {Data: []byte("{apiVersion: v2, name: tea, version: " + version + "}")},
		"values.yaml":       {Data: []byte("{note: a, crds: true, extras: false}")},
		"templates/cm.yaml": {Data: []byte(`{apiVersion: v1, kind: ConfigMap, metadata: {name: "{{ .Release.Name }}"}, data: {note: "{{ .Values.note }}"}}`)},
	}
	for name, text := range own {
		all[name] = &fstest.MapFile{Data: []byte(text)}
	}
	dir := s.TempDir()
	check(os.CopyFS(dir, all))
	return s.generate(config.Config{Chart: config.Chart{Ref: dir}})
}

// crdsOnly is an SDK with no chart.
func (s *site) crdsOnly(version, manifest string) tea {
	return s.crdsOf(config.Config{Version: version}, manifest)
}

func (s *site) crdsOf(cfg config.Config, manifest string) tea {
	cfg.CRDs = []string{filepath.Join(s.TempDir(), "crds.yaml")}
	check(os.WriteFile(cfg.CRDs[0], []byte(manifest), 0o600))
	return s.generate(cfg)
}

func (s *site) generate(cfg config.Config) tea {
	cfg.Name = cmp.Or(cfg.Name, "tea")
	return tea{s, cfg.Chart.Ref, s.front.makeSDK(&cfg)}
}

// install is the chart's component, "tea", in the site's namespace. values may be nil.
func (t tea) install(values, helmOptions object) declaration {
	args, options := object{}, object{"namespace": t.s.namespace}
	for key, value := range helmOptions {
		options[key] = value
	}
	for key, value := range values {
		args[key] = value
	}
	args["helmOptions"] = options
	return from(t.name, "Tea", "tea", args)
}

func (t tea) plain() declaration { return t.install(nil, nil) }

func (t tea) crds(args object) declaration { return from(t.name, "CRDs", "crds", args) }

func (t tea) kettle(name, version string, spec object) declaration {
	return from(t.name, "tea/"+version+"/Kettle", name, object{"metadata": t.s.metadata(name), "spec": spec})
}

// theirKettle is a bystander with a colour.
func (s *site) theirKettle() (survives func()) {
	s.Helper()
	rig.Eventually(s, "the colour to be served", func() bool {
		status, _, _ := s.cluster.Do(s.Context(), http.MethodPost, s.kettlePath("")+"?dryRun=All&fieldValidation=Strict",
			[]byte(`{"apiVersion": "`+s.group()+`/v1", "kind": "Kettle", "metadata": {"name": "probe"}, "spec": {"colour": "red"}}`))
		return status == http.StatusCreated
	})
	whole := s.bystander(s.group(), "Kettle", `{"colour": "red"}`)
	return func() {
		s.Helper()
		// The server follows a CRD with a delay, so the schema is the surer sign.
		s.wantFields("colour")
		whole()
	}
}

func (s *site) kettlePath(name string) string {
	return strings.TrimSuffix("/apis/"+s.group()+"/v1/namespaces/"+s.namespace+"/kettles/"+name, "/")
}

// fields spells the live CRD's schema.
func (s *site) fields() string {
	var crd struct {
		Spec struct {
			Versions []struct{ Schema object }
		}
	}
	if !s.cluster.Get(s, s.kettlesPath(), &crd) {
		return ""
	}
	return fmt.Sprint(crd.Spec.Versions[0].Schema)
}

func (s *site) wantFields(names ...string) {
	s.Helper()
	for _, name := range names {
		if !strings.Contains(s.fields(), name+":") {
			s.Fatalf("the CRD lacks %s: %s\n%s", name, s.fields(), s.stack.Output())
		}
	}
}

// refused wants the same refusal from a preview and from an update.
func (s *site) refused(p program, texts ...string) {
	s.Helper()
	s.wantFailure(s.run(preview, p...), texts...)
	s.wantFailure(s.run(up, p...), texts...)
}

// settle deploys, and wants the next preview to be empty.
func (s *site) settle(p ...declaration) rig.Result {
	s.Helper()
	result := s.run(deploy, p...).Must(s)
	s.wantNoChanges(p...)
	return result
}

func (s *site) notePath() string { return "/api/v1/namespaces/" + s.namespace + "/configmaps/tea" }
