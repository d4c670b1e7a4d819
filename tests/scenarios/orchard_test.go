package scenarios

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// operator is the sample operator's component. It has the name of the site's namespace.
func (s *site) operator() declaration {
	return from("orchard", "Orchard", s.namespace, object{
		"crds": object{"enabled": s.ownsCRDs}, "webhook": maps.Clone(s.webhookValues),
		"helmOptions": object{"namespace": s.namespace, "skipAwait": true},
	})
}

// release is the resource name of the operator's release.
func (s *site) release() string { return s.namespace + "-helm" }

func (s *site) metadata(name string) object { return object{"name": name, "namespace": s.namespace} }

func (s *site) tree(name string) declaration { return s.treeOfHeight(name, 100) }

func (s *site) treeOfHeight(name string, height int) declaration {
	return from("orchard", "orchard/v1/Tree", name, object{"metadata": s.metadata(name), "spec": object{"species": "Pear", "height": height}})
}

func (s *site) trees(count int) (p program) {
	for i := range count {
		p = append(p, s.tree(fmt.Sprint("tree-", i)))
	}
	return p
}

// untypedTree is what a program has without an SDK.
func (s *site) untypedTree(name, version string) declaration {
	return declaration{Form: untyped, Name: name, Args: object{
		"apiVersion": "orchard.example.com/" + version, "kind": "Tree", "metadata": s.metadata(name), "spec": object{"species": "Pear", "height": 100},
	}}
}

// control is the usual program without an SDK's resources: an untyped tree that depends on the install.
func (s *site) control() program {
	return program{s.operator(), s.untypedTree("control", "v1").after(s.namespace)}
}

func (s *site) operatorAndOak() program { return program{s.operator(), s.tree("oak")} }

// manifests is the operator as plain YAML.
func (s *site) manifests() string {
	return rig.OrchardManifests(s, s.namespace, "--namespace", s.namespace, "--set", fmt.Sprintf(
		"crds.enabled=%v,webhook.url=%s,webhook.caBundle=%s,webhook.onlyNamespace=%s", s.ownsCRDs, s.webhook.URL, s.webhook.CABundle, s.namespace))
}

func (s *site) manifestFile() string {
	file := filepath.Join(s.TempDir(), "operator.yaml")
	check(os.WriteFile(file, []byte(s.manifests()), 0o600))
	return file
}

// installByHand applies the operator, and waits until the API server consults its webhook, which must not be Up.
func (s *site) installByHand() {
	s.cluster.Apply(s, s.manifests())
	s.awaitWebhookInUse()
}

// awaitWebhookInUse allows for the delay with which the API server follows a webhook's configuration.
func (s *site) awaitWebhookInUse() {
	const probe = `{"apiVersion": "orchard.example.com/v1", "kind": "Tree", "metadata": {"name": "probe"}, "spec": {"species": "Pear"}}`
	rig.Eventually(s, "a call of the webhook", func() bool {
		_, answer, _ := s.cluster.Do(s.Context(), http.MethodPost, strings.TrimSuffix(s.treePath(""), "/")+"?dryRun=All", []byte(probe))
		return strings.Contains(string(answer), "failed calling webhook")
	})
}

// startWebhookLate is the operator of most scenarios.
func (s *site) startWebhookLate() {
	s.Helper()
	s.hear(forWebhook)
	s.webhook.Set(rig.Up)
}

// deployLate deploys while the webhook starts late.
func (s *site) deployLate(p ...declaration) {
	s.Helper()
	s.meanwhile(deploy, p, s.startWebhookLate).Must(s)
}

func (s *site) treePath(name string) string {
	return "/apis/orchard.example.com/v1/namespaces/" + s.namespace + "/trees/" + name
}

func (s *site) wantTrees(count int) {
	s.Helper()
	var list struct{ Items []struct{} }
	if s.cluster.Get(s, s.treePath(""), &list); len(list.Items) != count {
		s.Errorf("the cluster has %d trees, want %d", len(list.Items), count)
	}
}

func (s *site) wantHeight(name string, want int) {
	s.Helper()
	var tree struct{ Spec struct{ Height int } }
	if s.cluster.Get(s, s.treePath(name), &tree); tree.Spec.Height != want {
		s.Errorf("%s has the height %d, want %d", name, tree.Spec.Height, want)
	}
}
