// Package apply_test runs `crd2sdk apply` and `crd2sdk wait` against a real API server.
package apply_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

var crd2sdk string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "crd2sdk-apply")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	crd2sdk = filepath.Join(dir, "crd2sdk")
	build := exec.CommandContext(context.Background(), "go", "build", "-C", rig.Path("."), "-o", crd2sdk, "./cmd/crd2sdk")
	if output, err := build.CombinedOutput(); err != nil {
		log.Panicf("%v\n%s", err, output)
	}
	rig.Main(m)
}

// process is a command whose output can be read while it runs.
type process struct {
	t              testing.TB
	cmd            *exec.Cmd
	stdout, stderr transcript
}

type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (t *transcript) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(data)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}

// start runs a program with "-f -" after args, unless stream is empty.
func start(t testing.TB, c *rig.Cluster, stream, program string, args ...string) *process {
	t.Helper()
	if stream != "" {
		args = append(args, "-f", "-")
	}
	p := &process{t: t, cmd: c.Command(t, program, args...)}
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = strings.NewReader(stream), &p.stdout, &p.stderr
	if err := p.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	return p
}

func (p *process) exitCode() int {
	_ = p.cmd.Wait()
	return p.cmd.ProcessState.ExitCode()
}

func (p *process) output() string { return p.stdout.String() + p.stderr.String() }

// expect waits for the end, and checks the exit code and that each text was printed.
func (p *process) expect(exitCode int, texts ...string) *process {
	p.t.Helper()
	if got := p.exitCode(); got != exitCode {
		p.t.Fatalf("exit code %d, want %d\n%s", got, exitCode, p.output())
	}
	for _, text := range texts {
		if !strings.Contains(p.output(), text) {
			p.t.Errorf("no %q in:\n%s", text, p.output())
		}
	}
	return p
}

func (p *process) await(text string) {
	p.t.Helper()
	rig.Eventually(p.t, fmt.Sprintf("the command to print %q", text), func() bool { return strings.Contains(p.output(), text) })
}

func stream(documents ...string) string { return strings.Join(documents, "\n---\n") }

func shuffled(seed uint64, manifests string) string {
	documents := regexp.MustCompile(`(?m)^---.*$`).Split(manifests, -1)
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(documents), func(i, j int) { documents[i], documents[j] = documents[j], documents[i] })
	return stream(documents...)
}

func namespace(name string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Namespace, metadata: {name: %s}}`, name)
}

func configMap(name, data string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {%s}}`, name, data)
}

// group is an API group with one kind, Widget. Each test has its own, so that all share one cluster.
type group string

func (g group) crd(properties string) string {
	return fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.%s},
  spec: {group: %[1]s, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true,
    schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {%s}}}}}}]}}`, g, properties)
}

func (g group) widget(name, spec string) string {
	return fmt.Sprintf(`{apiVersion: %s/v1, kind: Widget, metadata: {name: %s}, spec: {%s}}`, g, name, spec)
}

func (g group) path(namespace, name string) string {
	return fmt.Sprintf("/apis/%s/v1/namespaces/%s/widgets/%s", g, namespace, name)
}

func (g group) webhook(w *rig.Webhook) string {
	return fmt.Sprintf(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: %s},
  webhooks: [{name: %[1]s, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {url: "%s/validate", caBundle: %s},
    rules: [{apiGroups: [%[1]s], apiVersions: [v1], resources: [widgets], operations: [CREATE, UPDATE]}]}]}`, g, w.URL, w.CABundle)
}
