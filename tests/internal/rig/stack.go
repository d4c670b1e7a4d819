package rig

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/auto"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/optdestroy"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/optpreview"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/optrefresh"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/optup"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// Stack runs inline programs on the real engine.
type Stack struct {
	Auto auto.Stack
	// Parallel is the engine's number of workers: 8 unless changed, whatever the machine.
	Parallel int
	// ContinueOnError lets an update go on after a resource has failed.
	ContinueOnError bool
	// RefreshFirst makes previews and updates refresh, as --refresh does.
	RefreshFirst bool
	// Context interrupts an operation when it ends, as Ctrl-C does.
	Context context.Context

	t       testing.TB
	backend string
	log     transcript
}

// Result is the outcome of one operation.
type Result struct {
	Err error
	// Output is what the CLI printed.
	Output string
	// Changes counts a preview's steps by kind ("create", "update", "replace", "delete"), and as the CLI does leaves
	// out those that change nothing: "same", "read" and "discard".
	Changes map[string]int
}

// Must fails the test if the operation failed.
func (r Result) Must(t testing.TB) Result {
	if t.Helper(); r.Err != nil {
		t.Fatalf("%v\n%s", r.Err, r.Output)
	}
	return r
}

var (
	names atomic.Int64
	// cli spares each stack a run of `pulumi version`.
	cli = sync.OnceValues(func() (auto.PulumiCommand, error) { return auto.NewPulumiCommand(nil) })
)

func uniqueName(prefix string) string { return fmt.Sprint(prefix, "-", names.Add(1)) }

// Stack creates an empty stack whose default provider is this cluster.
func (c *Cluster) Stack(t testing.TB) *Stack {
	t.Helper()
	env := map[string]string{}
	for _, variable := range c.Env() {
		name, value, _ := strings.Cut(variable, "=")
		env[name] = value
	}
	command, err := cli()
	if err != nil {
		t.Fatal(err)
	}
	stack, err := auto.NewStackInlineSource(t.Context(), uniqueName("stack"), "rig", nil,
		auto.Pulumi(command), auto.EnvVars(env), auto.WorkDir(t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	return &Stack{Auto: stack, Parallel: 8, Context: t.Context(), t: t, backend: strings.TrimPrefix(env["PULUMI_BACKEND_URL"], "file://")}
}

// Deploy previews and then updates, as `pulumi up` does.
func (s *Stack) Deploy(program pulumi.RunFunc) Result {
	preview := s.Preview(program)
	if preview.Err != nil {
		return preview
	}
	result := s.Up(program)
	result.Changes = preview.Changes
	return result
}

// Preview previews alone.
func (s *Stack) Preview(program pulumi.RunFunc) Result {
	s.Auto.Workspace().SetProgram(program)
	start := len(s.Output())
	opts := []optpreview.Option{optpreview.Parallel(s.Parallel), optpreview.Diff(), optpreview.ProgressStreams(&s.log), optpreview.ErrorProgressStreams(&s.log)}
	if s.RefreshFirst {
		opts = append(opts, optpreview.Refresh())
	}
	preview, err := s.Auto.Preview(s.Context, opts...)
	result := s.result(start, err)
	result.Changes = RealChanges(preview.ChangeSummary)
	return result
}

// RealChanges returns the counts of a preview for [Result].
func RealChanges[Op ~string](summary map[Op]int) map[string]int {
	changes := map[string]int{}
	for op, count := range summary {
		if !slices.Contains([]apitype.OpType{apitype.OpSame, apitype.OpRead, apitype.OpReadDiscard}, apitype.OpType(op)) {
			changes[string(op)] = count
		}
	}
	return changes
}

// Up updates with no preview.
func (s *Stack) Up(program pulumi.RunFunc) Result {
	s.Auto.Workspace().SetProgram(program)
	opts := []optup.Option{optup.Parallel(s.Parallel), optup.ProgressStreams(&s.log)}
	if s.ContinueOnError {
		opts = append(opts, optup.ContinueOnError())
	}
	if s.RefreshFirst {
		opts = append(opts, optup.Refresh())
	}
	start := len(s.Output())
	_, err := s.Auto.Up(s.Context, opts...)
	return s.result(start, err)
}

// Drive runs a command that operates on the stack, as a program in another language does. What the command prints
// joins the stack's output.
func (s *Stack) Drive(command *exec.Cmd) Result { return s.Watch(command, func(*os.Process) {}) }

// Watch is [Stack.Drive] for a caller that wants the process once it has started.
func (s *Stack) Watch(command *exec.Cmd, started func(*os.Process)) Result {
	command.Stdout, command.Stderr = &s.log, &s.log
	start := len(s.Output())
	err := command.Start()
	if err == nil {
		started(command.Process)
		err = command.Wait()
	}
	return s.result(start, err)
}

// Kill ends the running operation's CLI and provider at once, as the loss of a machine does.
func (s *Stack) Kill() {
	s.t.Helper()
	// The backend's lock names the process, which this stack started.
	locks, _ := filepath.Glob(filepath.Join(s.backend, ".pulumi", "locks", "*", "rig", s.Auto.Name(), "*.json"))
	for _, lock := range locks {
		var holder struct{ PID int }
		data, _ := os.ReadFile(lock) // The operation may just have ended.
		if json.Unmarshal(data, &holder) != nil || holder.PID <= 0 {
			continue
		}
		pids := []string{strconv.Itoa(holder.PID)}
		lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", holder.PID))
		for _, list := range lists {
			children, _ := os.ReadFile(list)
			pids = append(pids, strings.Fields(string(children))...)
		}
		for _, text := range pids {
			pid, _ := strconv.Atoi(text)
			if process, err := os.FindProcess(pid); err == nil && pid > 0 {
				_ = process.Kill()
			}
		}
		_ = os.Remove(lock)
		// The backend writes this file in place, so the kill may have left it empty. It can do without.
		_ = os.Remove(filepath.Join(s.backend, ".pulumi", "stacks", "rig", s.Auto.Name()+".json.attrs"))
	}
}

// Refresh reads the cluster into the state, without the program.
func (s *Stack) Refresh() Result {
	s.Auto.Workspace().SetProgram(nil)
	start := len(s.Output())
	_, err := s.Auto.Refresh(s.Context, optrefresh.Parallel(s.Parallel), optrefresh.ProgressStreams(&s.log))
	return s.result(start, err)
}

// Destroy is a plain `pulumi destroy`, which does not run the program.
func (s *Stack) Destroy() Result {
	s.Auto.Workspace().SetProgram(nil)
	start := len(s.Output())
	_, err := s.Auto.Destroy(s.Context, optdestroy.Parallel(s.Parallel), optdestroy.ProgressStreams(&s.log))
	return s.result(start, err)
}

// Resources returns the stack's state.
func (s *Stack) Resources() []apitype.ResourceV3 {
	s.t.Helper()
	var deployment apitype.DeploymentV3
	exported, err := s.Auto.Export(s.t.Context())
	if err == nil {
		err = json.Unmarshal(exported.Deployment, &deployment)
	}
	if err != nil {
		s.t.Fatal(err)
	}
	return deployment.Resources
}

// Output is all that the CLI has printed for this stack so far. It may be read while an operation runs.
func (s *Stack) Output() string {
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	return s.log.text.String()
}

func (s *Stack) result(start int, err error) Result {
	return Result{Err: err, Output: s.Output()[start:]}
}

type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(p)
}
