// Package terraform_test runs generated modules with OpenTofu and Terraform, the real providers and a real API server.
// What the modules share with the Pulumi SDKs is in tests/scenarios.
package terraform_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
	"github.com/crd2sdk/crd2sdk/tests/internal/tofu"
)

func TestMain(m *testing.M) { rig.Main(m) }

// workspace is a root configuration.
type workspace struct {
	t       *testing.T
	cluster *rig.Cluster
	dir     string
	env     []string
	// program is tofu, unless a test wants Terraform itself.
	program string
}

func newWorkspace(t *testing.T) *workspace {
	t.Helper()
	return &workspace{t: t, env: tofu.Env(t), cluster: rig.Shared(t), dir: t.TempDir(), program: "tofu"}
}

func (w *workspace) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// generate writes modules to a folder of the workspace. With "." the workspace is the generated root.
func (w *workspace) generate(folder string, cfg *config.Config) *gen.Result {
	w.t.Helper()
	cfg.Terraform.Out = filepath.Join(w.dir, folder)
	result, err := gen.Generate(w.t.Context(), cfg, gen.Options{})
	w.must(err)
	return result
}

func (w *workspace) write(name, text string) {
	w.t.Helper()
	w.must(os.WriteFile(filepath.Join(w.dir, name), []byte(text), 0o666))
}

func (w *workspace) read(path string) string {
	w.t.Helper()
	data, err := os.ReadFile(path)
	w.must(err)
	return string(data)
}

func (w *workspace) command(verb string, args ...string) *exec.Cmd {
	cmd := w.cluster.Command(w.t, w.program, append([]string{verb, "-no-color"}, args...)...)
	cmd.Dir = w.dir
	cmd.Env = append(slices.Concat(cmd.Env, w.env), "TF_VAR_kubeconfig="+w.cluster.Kubeconfig)
	return cmd
}

// run checks the exit code, and returns the output.
func (w *workspace) run(exitCode int, verb string, args ...string) string {
	w.t.Helper()
	cmd := w.command(verb, args...)
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != exitCode {
		w.t.Fatalf("%s %s: %v, want exit status %d\n%s", w.program, verb, err, exitCode, output)
	}
	return string(output)
}

// The exit codes of plan.
const (
	noChanges = 0
	invalid   = 1
	changes   = 2
)

func (w *workspace) plan(exitCode int, args ...string) string {
	w.t.Helper()
	return w.run(exitCode, "plan", append([]string{"-detailed-exitcode"}, args...)...)
}

func (w *workspace) apply() string {
	w.t.Helper()
	return w.run(0, "apply", "-auto-approve")
}

func (w *workspace) destroy() string {
	w.t.Helper()
	return w.run(0, "destroy", "-auto-approve")
}

// failedApply returns the output of an apply that must fail.
func (w *workspace) failedApply() string {
	w.t.Helper()
	return w.run(1, "apply", "-auto-approve")
}

// expectText ignores where lines are wrapped.
func expectText(t *testing.T, output string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(strings.Join(strings.Fields(output), " "), text) {
			t.Errorf("no %q in:\n%s", text, output)
		}
	}
}

func expectHidden(t *testing.T, output, secret string) {
	t.Helper()
	if strings.Contains(output, secret) {
		t.Errorf("%q is shown:\n%s", secret, output)
	}
}
