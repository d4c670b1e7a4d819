// Package readiness runs generated SDKs against a real API server, engine and provider. The tests play the
// operator's pods, and bring them up only once the run has said that it waits, so no outcome rests on timing.
package readiness

import (
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apiextensions"
	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/utilities"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	orchard "github.com/crd2sdk/crd2sdk/out/orchard/go"
	orchardv1 "github.com/crd2sdk/crd2sdk/out/orchard/go/orchard/v1"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

func TestMain(m *testing.M) {
	// The scenarios mostly wait, so more of them can run than there are cores. A -parallel flag still wins.
	_ = flag.Set("test.parallel", "10")
	rig.Main(m)
}

// What a waiting run says.
const (
	forWebhook    = "is waiting for the admission webhook"
	forCA         = "is waiting for the webhook's CA bundle"
	forConversion = "is waiting for the conversion webhook"
	forCRD        = "is waiting for the CustomResourceDefinition"
	engineRetry   = "due to on-error hook request"
)

// site is a namespace with a stack and a webhook of its own.
type site struct {
	*testing.T
	cluster   *rig.Cluster
	namespace string
	webhook   *rig.Webhook
	stack     *rig.Stack
	// values configure the operator, and ownsCRDs makes it bring its CRDs.
	values   orchard.OrchardWebhookArgs
	ownsCRDs bool

	// running closes when the operation of meanwhile ends, and heard is how much output has been awaited.
	running chan struct{}
	heard   int
}

var sharedCRDs sync.Once

// sharedSite is on the cluster that already has the sample operator's CRDs.
func sharedSite(t *testing.T) *site {
	c := rig.Shared(t)
	sharedCRDs.Do(func() { c.Apply(t, rig.OrchardCRDs(t)) })
	return newSite(t, c)
}

func newSite(t *testing.T, c *rig.Cluster) *site {
	s := &site{T: t, cluster: c, namespace: c.Namespace(t), webhook: rig.NewWebhook(t), stack: c.Stack(t)}
	s.values = orchard.OrchardWebhookArgs{
		Url:           pulumi.String(s.webhook.URL),
		CaBundle:      pulumi.String(s.webhook.CABundle),
		OnlyNamespace: pulumi.String(s.namespace),
	}
	return s
}

// program runs inside the engine. Its helpers panic on an error, which fails the operation.
type program struct {
	*site
	ctx *pulumi.Context
}

func (s *site) program(body func(program)) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		body(program{s, ctx})
		return nil
	}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func (p program) install(opts ...pulumi.ResourceOption) *orchard.Orchard {
	return must(orchard.NewOrchard(p.ctx, p.namespace, &orchard.OrchardArgs{
		Crds:        &orchard.OrchardCrdsArgs{Enabled: pulumi.Bool(p.ownsCRDs)},
		Webhook:     &p.values,
		HelmOptions: &orchard.ReleaseArgs{Namespace: pulumi.String(p.namespace), SkipAwait: pulumi.Bool(true)},
	}, opts...))
}

func (s *site) metadata(name string) *metav1.ObjectMetaArgs {
	return &metav1.ObjectMetaArgs{Name: pulumi.String(name), Namespace: pulumi.String(s.namespace)}
}

func (p program) tree(name string, opts ...pulumi.ResourceOption) *orchardv1.Tree {
	return p.treeOfHeight(name, 100, opts...)
}

func (p program) treeOfHeight(name string, height int, opts ...pulumi.ResourceOption) *orchardv1.Tree {
	return must(orchardv1.NewTree(p.ctx, name, &orchardv1.TreeArgs{
		Metadata: p.metadata(name),
		Spec:     &orchardv1.TreeSpecArgs{Species: pulumi.String("Pear"), Height: pulumi.Int(height)},
	}, opts...))
}

// untypedTree is what a program has without an SDK.
func (p program) untypedTree(name, version string, opts ...pulumi.ResourceOption) pulumi.CustomResource {
	return must(apiextensions.NewCustomResource(p.ctx, name, &apiextensions.CustomResourceArgs{
		ApiVersion:  pulumi.String("orchard.example.com/" + version),
		Kind:        pulumi.String("Tree"),
		Metadata:    p.metadata(name),
		OtherFields: kubernetes.UntypedArgs{"spec": pulumi.Map{"species": pulumi.String("Pear")}},
	}, opts...))
}

// control is the usual program without an SDK's resources: an untyped tree that depends on the install.
func control(p program) {
	p.untypedTree("control", "v1", pulumi.DependsOn([]pulumi.Resource{p.install()}))
}

func installAndTree(p program) {
	p.install()
	p.tree("oak")
}

func (p program) provider(name, kubeconfig string) pulumi.ResourceOption {
	return pulumi.Provider(must(kubernetes.NewProvider(p.ctx, name, &kubernetes.ProviderArgs{Kubeconfig: pulumi.String(kubeconfig)})))
}

// builtin and remote register the provider's own resources by token. Their Go packages take minutes to compile.
func (p program) builtin(token, name string, inputs pulumi.Map, opts ...pulumi.ResourceOption) {
	apiVersion, kind, _ := strings.Cut(strings.TrimPrefix(token, "core/"), ":")
	inputs["apiVersion"], inputs["kind"] = pulumi.String(apiVersion), pulumi.String(kind)
	check(p.ctx.RegisterResource("kubernetes:"+token, name, inputs, new(pulumi.CustomResourceState), utilities.PkgResourceDefaultOpts(opts)...))
}

func (p program) remote(token string, inputs pulumi.Map) pulumi.Resource {
	var component pulumi.ResourceState
	inputs["skipAwait"] = pulumi.Bool(true)
	check(p.ctx.RegisterRemoteComponentResource("kubernetes:"+token, p.namespace, inputs, &component, utilities.PkgResourceDefaultOpts(nil)...))
	return &component
}

func (p program) configFile(file pulumi.StringInput) pulumi.Resource {
	return p.remote("yaml/v2:ConfigFile", pulumi.Map{"file": file})
}

// manifests is the operator as plain YAML.
func (s *site) manifests() string {
	return rig.OrchardManifests(s, s.namespace, "--namespace", s.namespace, "--set", fmt.Sprintf(
		"crds.enabled=%v,webhook.url=%s,webhook.caBundle=%s,webhook.onlyNamespace=%s", s.ownsCRDs, s.webhook.URL, s.webhook.CABundle, s.namespace))
}

func (s *site) manifestFile() pulumi.String {
	file := filepath.Join(s.TempDir(), "operator.yaml")
	check(os.WriteFile(file, []byte(s.manifests()), 0o600))
	return pulumi.String(file)
}

// installByHand applies the operator, and waits until the API server consults its webhook, which must not be Up.
func (s *site) installByHand() {
	s.cluster.Apply(s, s.manifests())
	s.awaitRefusal("v1", "failed calling webhook")
}

// awaitRefusal waits until the API server refuses a tree with the given text. It follows configuration with a delay.
func (s *site) awaitRefusal(version, text string) {
	probe := `{"apiVersion": "orchard.example.com/` + version + `", "kind": "Tree", "metadata": {"name": "probe"}, "spec": {"species": "Pear"}}`
	rig.Eventually(s, text, func() bool {
		_, answer, _ := s.cluster.Do(s.Context(), http.MethodPost,
			"/apis/orchard.example.com/"+version+"/namespaces/"+s.namespace+"/trees?dryRun=All", []byte(probe))
		return strings.Contains(string(answer), text)
	})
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

// meanwhile runs an operation while the test plays the operator.
func (s *site) meanwhile(operation func(pulumi.RunFunc) rig.Result, body func(program), operator func()) (result rig.Result) {
	s.running, s.heard = make(chan struct{}), len(s.stack.Output())
	go func() {
		defer close(s.running)
		result = operation(s.program(body))
	}()
	operator()
	<-s.running
	return result
}

// hear waits until the running operation says something that it has not been heard to say.
func (s *site) hear(text string) {
	s.Helper()
	for ended := false; !ended; {
		select {
		case <-s.running:
			ended = true
		case <-time.After(100 * time.Millisecond):
		}
		if at := strings.Index(s.stack.Output()[s.heard:], text); at >= 0 {
			s.heard += at + len(text)
			return
		}
	}
	s.Fatalf("the run ended without saying %q:\n%s", text, s.stack.Output())
}

// startWebhookLate is the operator of most scenarios.
func (s *site) startWebhookLate() {
	s.Helper()
	s.hear(forWebhook)
	s.webhook.Set(rig.Up)
}

// deployLate deploys while the webhook starts late.
func (s *site) deployLate(body func(program)) {
	s.Helper()
	s.meanwhile(s.stack.Deploy, body, s.startWebhookLate).Must(s)
}

func (s *site) wantNoChanges(body func(program)) {
	s.Helper()
	if preview := s.stack.Preview(s.program(body)).Must(s); len(preview.Changes) > 0 {
		s.Errorf("the preview is not empty:\n%s", preview.Output)
	}
}

func (s *site) wantFailure(result rig.Result, texts ...string) {
	s.Helper()
	if result.Err == nil {
		s.Fatalf("the run succeeded:\n%s", result.Output)
	}
	for _, text := range texts {
		if !strings.Contains(result.Output, text) {
			s.Errorf("the output lacks %q:\n%s", text, result.Output)
		}
	}
}

// edges maps the name of each resource in the state to the names of its dependencies.
func edges(state []apitype.ResourceV3) map[string][]string {
	all := map[string][]string{}
	for _, res := range state {
		for _, urn := range res.Dependencies {
			all[res.URN.Name()] = append(all[res.URN.Name()], urn.Name())
		}
	}
	return all
}

func (s *site) wantEdges(all map[string][]string, name string, want ...string) {
	s.Helper()
	if got := slices.Sorted(slices.Values(all[name])); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		s.Errorf("%s depends on %v, want %v", name, got, want)
	}
}

func (s *site) wantEdge(all map[string][]string, from, to string, want bool) {
	s.Helper()
	if slices.Contains(all[from], to) != want {
		s.Errorf("%s depends on %v; on %s should be %v", from, all[from], to, want)
	}
}

func (s *site) release() string { return s.namespace + "-helm" }

// wantOrder checks that the first lines of output to hold each pair of words come in the given order.
func (s *site) wantOrder(output string, events ...[2]string) {
	s.Helper()
	lines, previous := strings.Split(output, "\n"), -1
	for _, event := range events {
		at := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, event[0]) && strings.Contains(line, event[1]) })
		if at <= previous {
			s.Fatalf("%v is missing or early:\n%s", event, output)
		}
		previous = at
	}
}
