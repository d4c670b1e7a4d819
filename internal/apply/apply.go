// Package apply puts a stream of manifests into a cluster in one go, whatever their order, and retries those that
// meet an operator which is not ready. What counts as "not ready" is the same as for generated SDKs: see package
// notready. [Read] parses the stream; [Apply] writes it, and [Wait] only waits until it could be written.
// [Client] and [Patience] do the same for one object at a time.
package apply

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"k8s.io/client-go/rest"

	"github.com/crd2sdk/crd2sdk/gen/diag"
)

// DefaultFieldManager is kubectl's, so that either tool can follow the other without a conflict.
const DefaultFieldManager = "kubectl"

// Options steer [Apply] and [Wait].
type Options struct {
	Config *rest.Config
	// Namespace is for objects that name none. With EnforceNamespace, one that names another is an error.
	Namespace        string
	EnforceNamespace bool

	FieldManager   string
	ForceConflicts bool
	// DryRun has the server check each object and store none.
	DryRun bool
	// Timeout bounds the retries. Each object is tried at least once, and no request is cut short.
	Timeout time.Duration

	// Out gets a line for each object that is accepted, and Log gets progress, warnings and failures as they happen.
	Out, Log io.Writer
}

// Failure is an object that was refused, or not ready in time. Its Message holds nothing of a Secret's values.
type Failure struct {
	Object  *Object
	Message string
}

// Apply writes the objects with server-side apply. It deletes nothing but the ended run of a Helm hook that has
// changed, and a failure never stops the others.
// Failures come in the order of the input. An error means that nothing was written, unless ctx has ended.
func Apply(ctx context.Context, objects []*Object, options Options) ([]Failure, error) {
	return (&run{Options: options}).all(ctx, objects)
}

// Wait returns when the cluster would accept every object, or has refused it, or the timeout has passed.
// It writes nothing.
func Wait(ctx context.Context, objects []*Object, options Options) ([]Failure, error) {
	// Who owns a field is a matter for whoever writes it later.
	options.DryRun, options.ForceConflicts = true, true
	return (&run{Options: options, waiting: true}).all(ctx, objects)
}

const (
	// Retries have slots of their own, so that a webhook which hangs cannot hold up first attempts.
	firstAttemptSlots = 32
	retrySlots        = 16
	// admissionLag is how long the server may take to start enforcing a new webhook or policy.
	admissionLag = time.Second
)

type run struct {
	Options
	// waiting is set for Wait, where others are expected to install things meanwhile.
	waiting bool

	cluster           *cluster
	report            *reporter
	started, deadline time.Time
	retries           chan struct{}
}

func (r *run) all(ctx context.Context, objects []*Object) ([]Failure, error) {
	r.FieldManager = cmp.Or(r.FieldManager, DefaultFieldManager)
	r.report = &reporter{out: cmp.Or(r.Out, io.Discard), log: cmp.Or(r.Log, io.Discard), said: map[string]time.Time{}}
	r.retries = make(chan struct{}, retrySlots)
	r.started = time.Now()
	r.deadline = r.started.Add(r.Timeout)

	var err error
	if r.cluster, err = connect(ctx, r.Config); err != nil {
		return nil, err
	}
	var diags diag.List
	tasks := r.plan(ctx, objects, &diags)
	if err := diags.Err(); err != nil {
		return nil, err
	}
	for _, warning := range diags.Warnings() {
		r.report.logf("%v", warning)
	}

	var byStage [stages][]*task
	for _, t := range tasks {
		byStage[stageOf(t.GroupKind())] = append(byStage[stageOf(t.GroupKind())], t)
	}
	var retrying sync.WaitGroup
	for stage, batch := range byStage {
		if stage == int(dependants) && len(batch) > 0 && !r.DryRun && slices.ContainsFunc(byStage[admission], (*task).wasCreated) {
			sleepUntil(ctx, time.Now().Add(admissionLag))
		}
		r.start(ctx, batch, &retrying)
	}
	retrying.Wait()
	if ctx.Err() != nil {
		return nil, errors.New("interrupted; it is safe to run the command again")
	}

	var failures []Failure
	for _, t := range tasks {
		if message := t.outcome.Load().failure; message != "" {
			failures = append(failures, Failure{Object: t.Object, Message: message})
		}
	}
	return failures, nil
}

// start returns when each task has had its first attempt. Those that must wait go on under retrying.
func (r *run) start(ctx context.Context, batch []*task, retrying *sync.WaitGroup) {
	var first sync.WaitGroup
	slots := make(chan struct{}, firstAttemptSlots)
	for _, t := range batch {
		slots <- struct{}{}
		first.Go(func() {
			defer func() { <-slots }()
			if began := time.Now(); !r.step(ctx, t) {
				retrying.Go(func() { r.retry(ctx, t, began) })
			}
		})
	}
	first.Wait()
}

func sleepUntil(ctx context.Context, when time.Time) {
	select {
	case <-ctx.Done():
	case <-time.After(time.Until(when)):
	}
}
