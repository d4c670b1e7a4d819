// Package gate makes a resource succeed on the first run although its operator is still starting. It adds
//
//   - an edge (edge.go): a dependency on the operator's install, where the program declares one;
//   - a hook (hook.go), which Pulumi calls on an error, and which repeats the request while the operator is not ready;
//   - a queue (queue.go), because each waiting hook holds one of the engine's few workers.
//
// For a Go program, start at [Attach] and [Declare]. The plugin, which serves other languages, starts at [NewRun].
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
	// DeadlineKey is the stack configuration that sets the deadline of every generated SDK.
	DeadlineKey = "crd2sdk:deadline"
)

// Run is one SDK's state for one run of one program.
type Run struct {
	ctx      *pulumi.Context
	sdk      SDK
	classify func(message string) (notready.Cause, bool)
	// hook is nil where the program is in another process, and registers its own.
	hook  *pulumi.ErrorHook
	queue *queue
	// firstLookedAhead returns when the run first waited for a declaration. The first call sets that time.
	firstLookedAhead func() time.Time

	mu       sync.Mutex
	deadline time.Duration
	installs []*Install
	// declared closes, and is replaced, when installs grows.
	declared chan struct{}
	lookouts map[groupKey]func() bool
	// wentAhead names, for each cluster, a resource that found no install.
	wentAhead map[Cluster]string
	// kindMissedAt is when a resource first found its kind missing, since an install last finished.
	kindMissedAt time.Time
	tickets      map[pulumi.URN]*ticket
	// inherited has the deadline of each guarded component, by its qualified type.
	inherited map[string]time.Duration
	// bypassed has the deadline of each resource that took no turn in the queue.
	bypassed map[pulumi.URN]time.Duration
}

// NewRun returns a run whose caller passes the engine's errors to [Run.OnError].
func NewRun(ctx *pulumi.Context) (*Run, error) {
	if err := ctx.RequirePulumiVersion(">=" + minimumCLI); err != nil {
		return nil, fmt.Errorf("this SDK waits for its operator through error hooks, which need Pulumi CLI %s or later: %w", minimumCLI, err)
	}
	return newRun(ctx)
}

func newRun(ctx *pulumi.Context) (r *Run, err error) {
	r = &Run{
		ctx:              ctx,
		queue:            newQueue(int(ctx.Parallel()), notready.Pace().AdmitEvery),
		firstLookedAhead: sync.OnceValue(time.Now),
		deadline:         notready.Pace().Deadline,
		declared:         make(chan struct{}),
		lookouts:         map[groupKey]func() bool{},
		wentAhead:        map[Cluster]string{},
		tickets:          map[pulumi.URN]*ticket{},
		inherited:        map[string]time.Duration{},
		bypassed:         map[pulumi.URN]time.Duration{},
	}
	if r.sdk, err = sdkOf(ctx); err != nil {
		return nil, err
	}
	if r.classify, err = notready.Classifier(r.sdk.NotReady); err != nil {
		return nil, err
	}
	if text, set := ctx.GetConfig(DeadlineKey); set {
		if r.deadline, err = ParseDeadline(text); err != nil {
			return nil, fmt.Errorf("configuration %s: %w", DeadlineKey, err)
		}
	}
	return r, nil
}

// ParseDeadline reads a deadline that was given as text.
func ParseDeadline(text string) (time.Duration, error) {
	deadline, err := time.ParseDuration(text)
	if err != nil || deadline < 0 {
		return 0, fmt.Errorf("%q is not a duration such as 90s or 15m", text)
	}
	return deadline, nil
}

// runs is keyed by Context.Log: derived contexts share it, and two stacks in one process do not.
var runs sync.Map

// RunOf returns the run of a Go program, with its hook. The first call's context must last as long as the program.
func RunOf(ctx *pulumi.Context) (*Run, error) {
	start, known := runs.LoadOrStore(ctx.Log, sync.OnceValues(func() (*Run, error) {
		r, err := NewRun(ctx)
		if err == nil {
			r.hook, err = r.registerHook()
		}
		return r, err
	}))
	if !known {
		context.AfterFunc(ctx.Context(), func() { runs.Delete(ctx.Log) })
	}
	return start.(func() (*Run, error))()
}

// SetDeadline sets the deadline of the resources declared from now on that have none of their own, and of deletes.
func (r *Run) SetDeadline(deadline time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.deadline = deadline
}
