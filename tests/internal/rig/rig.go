// Package rig gives tests a real API server ([New], [Shared]), a real Pulumi engine ([Cluster.Stack]) and an
// operator's webhook that they can switch off and on ([NewWebhook]). All of it is on loopback.
package rig

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig/cluster"
)

// Patience bounds a wait for something that should happen. It is long because machines get loaded.
const Patience = 10 * time.Minute

// Cluster is a control plane with helpers that fail the test.
type Cluster struct{ *cluster.Cluster }

// Need skips the test if a program is not on PATH, or fails it when CI=true.
func Need(t testing.TB, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			if os.Getenv("CI") == "true" {
				t.Fatal(err)
			}
			t.Skipf("%v; `make test` installs it", err)
		}
	}
}

// New starts an empty cluster for one test. That costs some seconds of CPU: prefer [Shared].
func New(t testing.TB) *Cluster {
	t.Helper()
	Need(t, cluster.Programs...)
	c, err := cluster.Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Stop)
	return &Cluster{c}
}

// shared maps the name of each shared cluster to the function that starts it once.
var shared sync.Map

// Shared returns the package's one cluster. The package's TestMain must be [Main].
func Shared(t testing.TB) *Cluster {
	t.Helper()
	return SharedAs(t, "")
}

// SharedAs is [Shared] for a package that needs several clusters, each by its name.
func SharedAs(t testing.TB, name string) *Cluster {
	t.Helper()
	Need(t, cluster.Programs...)
	start, _ := shared.LoadOrStore(name, sync.OnceValues(cluster.Start))
	c, err := start.(func() (*cluster.Cluster, error))()
	if err != nil {
		t.Fatal(err)
	}
	return &Cluster{c}
}

// Main runs a package's tests, and then stops its shared clusters.
func Main(m *testing.M) {
	m.Run()
	for _, start := range shared.Range {
		if c, err := start.(func() (*cluster.Cluster, error))(); err == nil {
			c.Stop()
		}
	}
}

// Path returns the place of a file of the repository.
func Path(name string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..", name)
}

// Command prepares a program to run against the cluster.
func (c *Cluster) Command(t testing.TB, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Env = append(os.Environ(), c.Env()...)
	return cmd
}

// Kubectl returns what kubectl prints.
func (c *Cluster) Kubectl(t testing.TB, args ...string) string {
	t.Helper()
	return Output(t, c.Command(t, "kubectl", args...))
}

// Apply applies manifests on the server side, and waits for the CRDs among them to be established.
func (c *Cluster) Apply(t testing.TB, manifests string) {
	t.Helper()
	cmd := c.Command(t, "kubectl", "apply", "--server-side", "--force-conflicts", "--validate=false", "-o", "name", "-f", "-")
	cmd.Stdin = strings.NewReader(manifests)
	for name := range strings.FieldsSeq(Output(t, cmd)) {
		if crd, ok := strings.CutPrefix(name, "customresourcedefinition.apiextensions.k8s.io/"); ok {
			Eventually(t, crd+" to be established", func() bool {
				_, answer, _ := c.Do(t.Context(), http.MethodGet, CRDs+crd, nil)
				return bytes.Contains(answer, []byte(`"type":"Established","status":"True"`))
			})
		}
	}
}

// The paths of collections, for Get and Send. Append a name.
const (
	CRDs     = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/"
	Webhooks = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/"
)

// Get reports whether there is an object at an API path, and decodes it into object unless that is nil.
func (c *Cluster) Get(t testing.TB, path string, object any) bool {
	t.Helper()
	status, answer, err := c.Do(t.Context(), http.MethodGet, path, nil)
	if status == http.StatusNotFound {
		return false
	}
	if err == nil && object != nil {
		err = json.Unmarshal(answer, object)
	}
	if err != nil || status != http.StatusOK {
		t.Fatalf("GET %s: %v: %s", path, err, answer)
	}
	return true
}

// Send makes a request that must succeed. See [cluster.Cluster.Do].
func (c *Cluster) Send(t testing.TB, method, path, body string) {
	t.Helper()
	if status, answer, err := c.Do(t.Context(), method, path, []byte(body)); err != nil || status >= http.StatusMultipleChoices {
		t.Fatalf("%s %s: %v: %s", method, path, err, answer)
	}
}

// Namespace creates a namespace of its own for a test.
func (c *Cluster) Namespace(t testing.TB) string {
	t.Helper()
	name := uniqueName("test")
	c.Send(t, http.MethodPost, "/api/v1/namespaces", `{"metadata": {"name": "`+name+`"}}`)
	return name
}

// Eventually polls until done is true.
func Eventually(t testing.TB, awaited string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(200 * time.Millisecond) {
		if time.Since(start) > Patience {
			t.Fatalf("gave up waiting for %s", awaited)
		}
	}
}

// OrchardChart is the folder of the sample operator's chart.
func OrchardChart() string { return Path("crds/orchard/chart") }

// OrchardManifests renders the sample operator's chart. args are those of `helm template`, such as --set.
func OrchardManifests(t testing.TB, release string, args ...string) string {
	t.Helper()
	Need(t, "helm")
	return Output(t, exec.CommandContext(t.Context(), "helm", append([]string{"template", release, OrchardChart()}, args...)...))
}

// OrchardCRDs renders the sample operator's CRDs alone.
func OrchardCRDs(t testing.TB, args ...string) string {
	t.Helper()
	return OrchardManifests(t, "orchard", append([]string{"--show-only", "templates/crd-*.yaml"}, args...)...)
}

// Output returns what a command prints, which must succeed.
func Output(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, &stderr)
	}
	return string(stdout)
}

// Config loads the crd2sdk.yaml in a folder of the repository, less its outputs and its lock, so that a test can
// generate elsewhere and leave the checkout alone.
func Config(t testing.TB, folder string) *config.Config {
	t.Helper()
	cfg, err := LoadConfig(folder)
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

// LoadConfig is [Config] outside a test.
func LoadConfig(folder string) (*config.Config, error) {
	cfg, err := config.Load(Path(filepath.Join(folder, config.FileName)))
	if err != nil {
		return nil, err
	}
	for _, key := range config.OutputSettings() {
		*cfg.Setting(key) = ""
	}
	if cfg.Chart.Ref != "" && cfg.Chart.Module == "" {
		cfg.Chart.Ref = cfg.Resolve(cfg.Chart.Ref)
	}
	for i, input := range cfg.CRDs {
		cfg.CRDs[i] = cfg.Resolve(input)
	}
	cfg.File = ""
	return cfg, nil
}
