package gate

import (
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/promise"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/templates/go/notready"
)

const (
	hookPrefix   = "crd2sdk-ready:"
	deadlineHint = "To wait longer, use readiness.Deadline or the stack configuration " + deadlineKey + "."
	previewHint  = "A preview waits only briefly. `pulumi up --skip-preview` waits for the whole deadline."
)

// registerHook names the hook after this SDK's import path. The state keeps the name, which is how the hook
// also covers the delete of a resource that the program no longer declares.
func registerHook(ctx *pulumi.Context, onError pulumi.ErrorHookFunction) (*pulumi.ErrorHook, error) {
	base := hookPrefix + reflect.TypeFor[run]().PkgPath()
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

// awaitRegistration reads whether the hook was registered, from a private field. If it was not, Pulumi would silently
// skip every resource that has the hook, and then delete it as no longer part of the program.
func awaitRegistration(ctx *pulumi.Context, hook *pulumi.ErrorHook) error {
	field := reflect.ValueOf(hook).Elem().FieldByName("registered")
	if !field.IsValid() || field.Type() != reflect.TypeFor[*promise.Promise[struct{}]]() {
		return nil
	}
	_, err := (*promise.Promise[struct{}])(field.UnsafePointer()).Result(ctx.Context())
	return err
}

func (r *run) hookOption() pulumi.ResourceOption {
	return pulumi.ResourceHooks(&pulumi.ResourceHookBinding{OnError: []*pulumi.ErrorHook{r.hook}})
}

// onError returns true, after a pause, to have the engine repeat the request. It never returns an error, because
// the engine would show that in place of the server's.
func (r *run) onError(args *pulumi.ErrorHookArgs) (bool, error) {
	t := r.ticketOf(args)
	retry := r.awaitRetry(t, args)
	if t.attempted = time.Now(); !retry {
		r.queue.fail(t)
	}
	return retry, nil
}

func (r *run) awaitRetry(t *ticket, args *pulumi.ErrorHookArgs) bool {
	last, who := args.Errors[0], subject(string(args.Type), args.Name)
	cause, late := notready.Classify(last)
	if !late || cause.ID == notready.CRD && args.FailedOperation == "delete" {
		return false
	}
	pace, deadline, hint := notready.Pace(), t.group.deadline, deadlineHint
	if r.ctx.DryRun() && deadline > pace.PreviewDeadline {
		deadline, hint = pace.PreviewDeadline, previewHint
	}
	for {
		waited := time.Since(t.since)
		interval, retry := pace.Next(len(args.Errors), waited, deadline)
		if !retry {
			_ = r.ctx.Log.Error(cause.GaveUp(who, waited, last)+"\n"+hint+r.serialHint(), nil)
			return false
		}
		r.tell(t, cause, who, deadline, last)

		pause, leaderDone := interval-time.Since(t.attempted), r.queue.follow(t)
		if leaderDone != nil {
			pause = max(pause, min(pace.RemindEvery, deadline-waited))
		} else if cause.ID == notready.CRD {
			pause = min(pace.Interval, deadline-waited)
		}
		if !t.pause(pause, leaderDone) {
			return false
		}
		// While the kind is missing, asking for it is better than repeating the request: it uses none of the engine's
		// retries, and the provider would hold the request for a minute.
		if cause.ID != notready.CRD || !t.probe.kindMissing() {
			return true
		}
		if t.probe.interrupted() {
			return false
		}
	}
}

// pause sleeps for a time, or until wake closes. It returns false on Ctrl-C.
func (t *ticket) pause(length time.Duration, wake <-chan struct{}) bool {
	over := time.After(length)
	// Only a leader looks out for Ctrl-C. When it stops, the others wake.
	var watch <-chan time.Time
	if wake == nil {
		watch = time.Tick(notready.Pace().Interval + time.Second/2)
	}
	for {
		select {
		case <-over:
			return true
		case <-wake:
			return true
		case <-watch:
			if t.probe.interrupted() {
				return false
			}
		}
	}
}

// subject names a resource in a message's text. A message cannot be attached to the resource itself, because that
// waits for its URN, which comes only once it has been created.
func subject(token, name string) string {
	return fmt.Sprintf("%s %q", token[strings.LastIndex(token, ":")+1:], name)
}

func (r *run) tell(t *ticket, cause notready.Cause, who string, deadline time.Duration, last string) {
	if r.queue.shouldTell(t, cause.ID, notready.Pace().RemindEvery) {
		_ = r.ctx.Log.Warn(cause.Waiting(who, time.Since(t.since), deadline, last)+r.serialHint(), nil)
	}
}

// serialHint is advice for a run with one worker. It has no line break: a running update shows only a message's first line.
func (r *run) serialHint() string {
	if r.ctx.Parallel() != 1 {
		return ""
	}
	return " (With --parallel 1 a waiting resource can keep all others out. If this program installs the operator, " +
		"name the install with readiness.InstalledBy, or raise --parallel.)"
}

// ticketOf makes up a ticket for an operation that did not pass through the queue, such as a delete.
func (r *run) ticketOf(args *pulumi.ErrorHookArgs) *ticket {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.tickets[args.URN] == nil {
		r.tickets[args.URN] = r.queue.issue(groupKey{token: string(args.Type), deadline: r.deadline, unordered: true})
	}
	return r.tickets[args.URN]
}

func (r *run) track(urn pulumi.URN, t *ticket) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tickets[urn] = t
}
