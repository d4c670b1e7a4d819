package nodejs

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// site is one test's part of a cluster. Its exported fields are the Site of scenarios.ts.
type site struct {
	Namespace   string            `json:"namespace"`
	Values      map[string]string `json:"webhook"`
	Path        string            `json:"path"`
	HelmOptions map[string]any    `json:"helmOptions"`

	t       *testing.T
	cluster *rig.Cluster
	stack   *rig.Stack
	webhook *rig.Webhook
}

var orchardCRDs sync.Once

// sharedSite is on the cluster that has the sample operator's CRDs. It makes the test parallel.
func sharedSite(t *testing.T) *site {
	t.Helper()
	t.Parallel()
	cluster := rig.Shared(t)
	orchardCRDs.Do(func() { cluster.Apply(t, rig.OrchardCRDs(t)) })
	return newSite(t, cluster)
}

func newSite(t *testing.T, cluster *rig.Cluster) *site {
	t.Helper()
	project(t)
	s := &site{t: t, cluster: cluster, Namespace: cluster.Namespace(t), stack: cluster.Stack(t), webhook: rig.NewWebhook(t)}
	s.Values = map[string]string{"url": s.webhook.URL, "caBundle": s.webhook.CABundle, "onlyNamespace": s.Namespace}
	return s
}

// manifests are the operator's, less its CRDs, for a webhook of this site.
func (s *site) manifests(w *rig.Webhook) string {
	return rig.OrchardManifests(s.t, s.Namespace, "--namespace", s.Namespace, "--set",
		"crds.enabled=false,webhook.url="+w.URL+",webhook.caBundle="+w.CABundle+",webhook.onlyNamespace="+s.Namespace)
}

func (s *site) writeManifests(manifests string) {
	s.Path = filepath.Join(s.t.TempDir(), "operator.yaml")
	if err := os.WriteFile(s.Path, []byte(manifests), 0o600); err != nil {
		s.t.Fatal(err)
	}
}

// deployment is a running driver.ts.
type deployment struct {
	t    *testing.T
	done chan struct{}
	err  error

	mu   sync.Mutex
	text strings.Builder
}

// start runs operations, each "preview", "up" or "unchanged", on a scenario.
func (s *site) start(scenario string, operations ...string) *deployment {
	s.t.Helper()
	description, err := json.Marshal(s)
	if err != nil {
		s.t.Fatal(err)
	}
	driver := filepath.Join(project(s.t), "driver.js")
	args := []string{driver, s.stack.Auto.Name(), s.stack.Auto.Workspace().WorkDir(), scenario, string(description)}
	command := s.cluster.Command(s.t, "node", append(args, operations...)...)
	d := &deployment{t: s.t, done: make(chan struct{})}
	command.Stdout, command.Stderr = d, d
	go func() {
		defer close(d.done)
		d.err = command.Run()
	}()
	return d
}

func (d *deployment) Write(p []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.text.Write(p)
}

func (d *deployment) output() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.text.String()
}

// await returns once the deployment has printed text.
func (d *deployment) await(text string) {
	d.t.Helper()
	d.until(text, func() bool { return strings.Contains(d.output(), text) })
}

func (d *deployment) until(awaited string, happened func() bool) {
	d.t.Helper()
	rig.Eventually(d.t, awaited, func() bool {
		select {
		case <-d.done:
			if !happened() {
				d.t.Fatalf("it ended without %q: %v\n%s", awaited, d.err, d.output())
			}
		default:
		}
		return happened()
	})
}

func (d *deployment) succeeds() {
	d.t.Helper()
	if <-d.done; d.err != nil {
		d.t.Fatalf("%v\n%s", d.err, d.output())
	}
}

func (d *deployment) failsWith(text string) {
	d.t.Helper()
	if <-d.done; d.err == nil || !strings.Contains(d.output(), text) {
		d.t.Fatalf("want a failure with %q, got %v\n%s", text, d.err, d.output())
	}
}

// wantEdges compares the names of what a resource depends on in the stack's state.
func (s *site) wantEdges(name string, want ...string) {
	s.t.Helper()
	if got := s.edges(name); !slices.Equal(got, want) {
		s.t.Errorf("%s depends on %q, want %q", name, got, want)
	}
}

func (s *site) edges(name string) (got []string) {
	for _, r := range s.stack.Resources() {
		if r.URN.Name() == name {
			for _, dependency := range r.Dependencies {
				got = append(got, dependency.Name())
			}
		}
	}
	slices.Sort(got)
	return got
}

func (s *site) treePath(name string) string {
	return "/apis/orchard.example.com/v1/namespaces/" + s.Namespace + "/trees/" + name
}

func (s *site) wantObject(path string, want bool) {
	s.t.Helper()
	if got := s.cluster.Get(s.t, path, nil); got != want {
		s.t.Errorf("%s exists: %v, want %v", path, got, want)
	}
}
