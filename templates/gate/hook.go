package gate

import (
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/promise"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/templates/notready"
)

const (
	deadlineHint = "To wait longer, use readiness.Deadline or the stack configuration " + deadlineKey + "."
	previewHint  = "A preview waits only briefly. `pulumi up --skip-preview` waits for the whole deadline."
	serialHint   = "With --parallel 1 nothing else runs meanwhile. If this program installs the operator, " +
		"name the install with readiness.InstalledBy, or raise --parallel."
)

// registerHook names the hook after this SDK's import path. The state keeps the name, which is how the hook
// also covers the delete of a resource that the program no longer declares.
func registerHook(ctx *pulumi.Context, onError pulumi.ErrorHookFunction) (*pulumi.ErrorHook, error) {
	base := "crd2sdk-ready:" + reflect.TypeFor[run]().PkgPath()
	// A component provider makes a context for each component, all on one engine, so the name may be taken.
	for name, n := base, 2; ; name, n = fmt.Sprintf("%s#%d", base, n), n+1 {
		hook, err := ctx.RegisterErrorHook(name, onError)
		if err == nil {
			err = awaitRegistration(ctx, hook)
		}
		if err == nil {
			return hook, nil
		}
		if !strings.Contains(err.Error(), "already registered") {
			return nil, fmt.Errorf("registering the readiness hook: %w", err)
		}
	}
}

// awaitRegistration reads an outcome that Pulumi keeps to itself. Left unread, a failure would make Pulumi skip
// every resource with this hook in silence, and so delete it.
func awaitRegistration(ctx *pulumi.Context, hook *pulumi.ErrorHook) error {
	field := reflect.ValueOf(hook).Elem().FieldByName("registered")
	if !field.IsValid() || field.Type() != reflect.TypeFor[*promise.Promise[struct{}]]() {
		return nil
	}
	_, err := (*promise.Promise[struct{}])(field.UnsafePointer()).Result(ctx.Context())
	return err
}

// Retry returns the gate alone, with no edge or queue.
func Retry(ctx *pulumi.Context) (pulumi.ResourceOption, error) {
	r, err := runOf(ctx)
	if err != nil {
		return nil, err
	}
	return r.hookOption(), nil
}

func (r *run) hookOption() pulumi.ResourceOption {
	return pulumi.ResourceHooks(&pulumi.ResourceHookBinding{OnError: []*pulumi.ErrorHook{r.hook}})
}

// onError returns true, after a pause, to have the engine repeat the request. It never returns an error, because
// the engine would show that in place of the server's.
func (r *run) onError(args *pulumi.ErrorHookArgs) (bool, error) {
	t, last := r.ticketOf(args), args.Errors[0]
	cause, late := notready.Classify(last)
	if !late || cause.ID == notready.CRD && args.FailedOperation == "delete" {
		r.queue.fail(t)
		return false, nil
	}

	pace, waited, deadline, hint := notready.Pace(), time.Since(t.since), t.lane.deadline, deadlineHint
	if r.ctx.DryRun() && deadline > pace.PreviewDeadline {
		deadline, hint = pace.PreviewDeadline, previewHint
	}
	if r.ctx.Parallel() == 1 {
		hint += "\n" + serialHint
	}
	// Messages name their resource in words: to attach one to it would wait for its URN.
	subject := fmt.Sprintf("%s %q", args.Type.Name(), args.Name)
	interval, retry := pace.Next(len(args.Errors), waited, deadline)
	if !retry {
		_ = r.ctx.Log.Error(cause.GaveUp(subject, waited, last)+"\n"+hint, nil)
		r.queue.fail(t)
		return false, nil
	}
	if r.queue.shouldTell(t, cause.ID, pace.RemindEvery) {
		message := cause.Waiting(subject, waited, deadline, last)
		if r.ctx.Parallel() == 1 {
			message += "\n" + serialHint
		}
		_ = r.ctx.Log.Warn(message, nil)
	}

	pause := interval - time.Since(t.attempted)
	scoutDone := r.queue.follow(t)
	if scoutDone != nil {
		pause = max(pause, min(pace.RemindEvery, deadline-waited))
	}
	select {
	case <-time.After(pause):
	case <-scoutDone:
	}
	t.attempted = time.Now()
	return true, nil
}

// ticketOf makes up a ticket for an operation that did not pass through the queue, such as a delete.
func (r *run) ticketOf(args *pulumi.ErrorHookArgs) *ticket {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.tickets[args.URN] == nil {
		r.tickets[args.URN] = r.queue.walkIn(laneKey{token: string(args.Type), deadline: r.deadline, unordered: true})
	}
	return r.tickets[args.URN]
}

func (r *run) track(urn pulumi.URN, t *ticket) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tickets[urn] = t
}
