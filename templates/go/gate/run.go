// Package gate makes a resource succeed on the first run although its operator is still starting. It adds
//
//   - an edge (edge.go): a dependency on the operator's install, where the program declares one;
//   - a hook (hook.go), which Pulumi calls on an error, and which repeats the request while the operator is not ready;
//   - a queue (queue.go), because each waiting hook holds one of the engine's few workers.
//
// Start at [Attach] and [Install].
package gate

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/templates/go/notready"
)

const (
	// minimumCLI is the first Pulumi known to show every failed operation to an error hook.
	minimumCLI = "3.245.0"
	// deadlineKey is the stack configuration that sets the deadline of every generated SDK.
	deadlineKey = "crd2sdk:deadline"
)

// run is this SDK's state for one run of one program.
type run struct {
	ctx   *pulumi.Context
	hook  *pulumi.ErrorHook
	queue *queue
	// declared returns once the program has declared what it can without waiting for a resource.
	declared func()
	// firstMissingKind returns when a resource of this run first found its kind missing. The first call sets that time.
	firstMissingKind func() time.Time

	mu       sync.Mutex
	deadline time.Duration
	installs []*install
	tickets  map[pulumi.URN]*ticket
}

// runs is keyed by Context.Log: derived contexts share it, and two stacks in one process do not.
var runs sync.Map

func runOf(ctx *pulumi.Context) (*run, error) {
	start, known := runs.LoadOrStore(ctx.Log, sync.OnceValues(func() (*run, error) { return newRun(ctx) }))
	if !known {
		context.AfterFunc(ctx.Context(), func() { runs.Delete(ctx.Log) })
	}
	return start.(func() (*run, error))()
}

func newRun(ctx *pulumi.Context) (*run, error) {
	if err := ctx.RequirePulumiVersion(">=" + minimumCLI); err != nil {
		return nil, fmt.Errorf("this SDK waits for its operator through error hooks, which need Pulumi CLI %s or later: %w", minimumCLI, err)
	}
	r := &run{
		ctx:              ctx,
		queue:            newQueue(int(ctx.Parallel()), notready.Pace().AdmitEvery),
		declared:         sync.OnceFunc(awaitDeclarations),
		firstMissingKind: sync.OnceValue(time.Now),
		deadline:         notready.Pace().Deadline,
		tickets:          map[pulumi.URN]*ticket{},
	}
	var err error
	if text, set := ctx.GetConfig(deadlineKey); set {
		if r.deadline, err = time.ParseDuration(text); err != nil || r.deadline < 0 {
			return nil, fmt.Errorf("configuration %s: %q is not a duration such as 90s or 15m", deadlineKey, text)
		}
	}
	r.hook, err = registerHook(ctx, r.onError)
	return r, err
}

// AwaitDeclarations returns once the program has declared what it can without waiting for a resource.
func AwaitDeclarations(ctx *pulumi.Context) {
	if r, err := runOf(ctx); err == nil {
		r.declared()
	}
}

// SetDeadline sets the deadline of the resources declared from now on that have none of their own.
func SetDeadline(ctx *pulumi.Context, deadline time.Duration) error {
	r, err := runOf(ctx)
	if err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.deadline = deadline
	return nil
}

func (r *run) defaultDeadline() time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.deadline
}
