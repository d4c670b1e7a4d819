package scenarios

import (
	"encoding/json"
	"os"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// switched is the component of the chart that comes from a repository. The SDK's own version is 1.2.0.
func switched(name, repo, version string, values, helmOptions object) declaration {
	helmOptions["repositoryOpts"], values["helmOptions"] = object{"repo": repo}, helmOptions
	if version != "" {
		helmOptions["version"] = version
	}
	return from("chart-switched", "Switched", name, values)
}

func switchingReplacesNothing(s *site) {
	const apiVersion = "switched.example.test/v1"
	repo, spec := s.publish("chart-switched", "1.2.0", "1.3.0"), object{"size": 1}
	s.cluster.Apply(s, s.helm("template", fixture("chart-switched/chart"), "--set=installCRDs=true", "--show-only=templates/crd.yaml"))
	survives := s.bystander("switched.example.test", "Lever", "null")

	s.run(up, append(handKept("switched:index:Switched", "switched", repo, "1.3.0"),
		declaration{Form: untyped, Name: "untyped", Args: object{"apiVersion": apiVersion, "kind": "Lever", "spec": spec}},
		// This is what the constructors that crd2pulumi writes register.
		declaration{Form: bare, Type: "kubernetes:" + apiVersion + ":Lever", Name: "typed", Args: object{"spec": spec}})...).Must(s)
	name, listUIDs := s.releaseName(), []string{"get", "levers", "-o", "jsonpath={.items[*].metadata.uid}"}
	levers := s.cluster.Kubectl(s, listUIDs...)

	at := func(version string) program {
		return program{
			from("chart-switched", "switched/v1/Lever", "untyped", object{"spec": spec}),
			from("chart-switched", "switched/v1/Lever", "typed", object{"spec": spec}),
			switched("switched", repo, version, object{}, object{}),
		}
	}
	s.wantFailure(s.run(preview, at("")...), "runs chart switched 1.3.0", "downgrade it to 1.2.0")

	s.deployInPlace(at("1.3.0")...)
	s.wantNoChanges(at("1.3.0")...)
	if got := s.releaseName(); got != name || got == "switched" {
		s.Errorf("the release was %q and is %q", name, got)
	}
	if got := s.live(rig.CRDs + "levers.switched.example.test").Annotations; got["meta.helm.sh/release-name"] != name || got["helm.sh/resource-policy"] != "keep" {
		s.Errorf("Helm has not taken the CRD over: %v", got)
	}
	s.wantPrinted(levers, listUIDs...)

	s.wantSaid(s.run(up, at("1.2.0")...).Must(s), "downgrading chart switched from 1.3.0 to 1.2.0")
	s.run(destroy).Must(s)
	survives()
}

func renamingKeepsTheRelease(s *site) {
	repo := s.publish("chart-switched", "1.2.0", "1.3.0")
	named := func(name, version string) declaration {
		return switched(name, repo, version, object{"installCRDs": false}, object{"namespace": s.namespace})
	}
	s.run(up, named("before", "1.3.0")).Must(s)
	s.wantFailure(s.run(preview, named("after", "").formerly("before")), "runs chart switched 1.3.0")
	s.wantNoChanges(named("after", "1.3.0").formerly("before"))
}

func previewBeforeTheClusterExists(s *site) {
	install := switched("switched", s.publish("chart-switched", "1.2.0"), "", object{}, object{"namespace": unknown(), "deleteCrds": true})
	result := s.run(preview, provider("later", object{"kubeconfig": unknown()}), install.on("later")).Must(s)
	// They are the release and, in Pulumi, the stack, the provider and the component.
	if len(result.Changes) != 1 || result.Changes["create"] != either(s, 4, 1) {
		s.Errorf("changes: %v\n%s", result.Changes, result.Output)
	}
}

func rendersWhatHelmRenders(s *site) {
	layers := []string{
		"{crds: {enabled: false, keep: false}, a: first, b: first, c: first, replicas: 7, token: from-a-secret-file}",
		"{b: second, c: second}",
		"{c: untyped, replicas: 8, labels: {extra: x}}",
		"{replicas: 0, debug: false, flags: [], password: a-secret-value}",
	}
	labels := object{"extra": "x"}
	// The provider that the rig builds is older than 4.30, and drops every null.
	if os.Getenv("KUBERNETES_PROVIDER") != "" {
		labels["team"], layers = nil, append(layers, "labels: {team: null}")
	}
	install := switched("values", s.publish("chart-switched", "1.2.0"), "",
		object{"replicas": 0, "debug": false, "flags": []string{}, "password": secret("a-secret-value")},
		object{
			"namespace": s.namespace, "valueYamlFiles": secret([]object{textAsset(layers[0]), textAsset(layers[1])}),
			"values": object{"c": "untyped", "replicas": 8, "labels": labels},
		})
	s.run(deploy, install).Must(s)
	s.wantNoChanges(install)

	helm := s.cluster.Command(s, "helm", "template", "values", fixture("chart-switched/chart"), "-f", "-")
	helm.Stdin = strings.NewReader(strings.Join(layers, "\n---\n"))
	var want, got struct{ Data struct{ Values string } }
	check(yaml.Unmarshal([]byte(rig.Output(s, helm)), &want))
	if s.cluster.Get(s, "/api/v1/namespaces/"+s.namespace+"/configmaps/values", &got); got != want || !strings.Contains(got.Data.Values, `"flags":[]`) {
		s.Errorf("\n got %v\nwant %v", got, want)
	}
	s.wantKeptSecret("a-secret")

	// A release that stays as it is needs no reading of Helm's record.
	before := len(s.stack.Resources())
	if s.run(up, install).Must(s); len(s.stack.Resources()) != before {
		s.Errorf("an update that changes nothing added to the state:\n%s", s.stack.Output())
	}
}

// wantKeptSecret looks for a text in the output, and in the state outside its secrets. Terraform's state is secret as a whole.
func (s *site) wantKeptSecret(text string) {
	s.Helper()
	var state any
	check(json.Unmarshal(must(json.Marshal(s.stack.Resources())), &state))
	if open := outsideSecrets(state) + s.stack.Output(); strings.Contains(open, text) {
		s.Errorf("a secret is in the open:\n%s", open)
	}
}

// outsideSecrets collects the strings of an export, in which a secret shows as its "plaintext".
func outsideSecrets(value any) (text string) {
	switch value := value.(type) {
	case string:
		return value + "\n"
	case []any:
		for _, item := range value {
			text += outsideSecrets(item)
		}
	case object:
		for key, entry := range value {
			if key != "plaintext" {
				text += outsideSecrets(entry)
			}
		}
	}
	return text
}
