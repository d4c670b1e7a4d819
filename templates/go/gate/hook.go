package gate

import (
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/templates/go/notready"
	"github.com/crd2sdk/crd2sdk/templates/go/stack"
	"github.com/crd2sdk/crd2sdk/templates/go/wire"
)

const (
	// HookPrefix starts the name of every SDK's hook.
	HookPrefix   = "crd2sdk-ready:"
	deadlineHint = "To wait longer, use readiness.Deadline or the stack configuration " + DeadlineKey + "."
	previewHint  = "A preview waits only briefly. `pulumi up --skip-preview` waits for the whole deadline."
)

// registerHook names the hook after the SDK. The state keeps the name, which is how the hook also covers the delete
// of a resource that the program no longer declares.
func (r *Run) registerHook() (*pulumi.ErrorHook, error) {
	name := HookPrefix + r.sdk.ID
	// A component provider makes a context for each component, all on one engine, so the name may be taken.
	for _, name := range []string{name, name + "#" + rand.Text()} {
		hook, err := r.ctx.RegisterErrorHook(name, func(args *pulumi.ErrorHookArgs) (bool, error) { return r.OnError(args), nil })
		if err != nil {
			return nil, fmt.Errorf("registering the readiness hook: %w", err)
		}
		if registered, err := isRegistered(r.ctx, hook); registered || err != nil {
			return hook, err
		}
	}
	return nil, errors.New("the engine does not take the readiness hook")
}

// isRegistered tries a hook on a lookup of the stack's own resource. Pulumi silently skips a resource whose hook was
// not registered, and then deletes it as no longer part of the program. The lookup is skipped likewise.
func isRegistered(ctx *pulumi.Context, hook *pulumi.ErrorHook) (bool, error) {
	if ctx.RunningWithMocks() {
		return true, nil
	}
	lookup, err := stack.LookUpRoot(ctx, pulumi.ResourceHooks(&pulumi.ResourceHookBinding{OnError: []*pulumi.ErrorHook{hook}}))
	if err != nil {
		return false, err
	}
	urn, _, err := wire.Resolve(ctx.Context(), lookup.URN())
	return urn.IsString() && urn.StringValue() != "", err
}

func (r *Run) hookOption() pulumi.ResourceOption {
	return pulumi.ResourceHooks(&pulumi.ResourceHookBinding{OnError: []*pulumi.ErrorHook{r.hook}})
}

// OnError returns true, after a pause, to have the engine repeat the request. It has no error of its own, because
// the engine would show that in place of the server's.
func (r *Run) OnError(args *pulumi.ErrorHookArgs) bool {
	t := r.ticketOf(args)
	retry := r.awaitRetry(t, args)
	if t.attempted = time.Now(); !retry {
		r.queue.fail(t)
	}
	return retry
}

func (r *Run) awaitRetry(t *ticket, args *pulumi.ErrorHookArgs) bool {
	last, who := args.Errors[0], subject(string(args.Type), args.Name)
	cause, late := r.classify(last)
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

func (r *Run) tell(t *ticket, cause notready.Cause, who string, deadline time.Duration, last string) {
	if r.queue.shouldTell(t, cause.ID, notready.Pace().RemindEvery) {
		_ = r.ctx.Log.Warn(cause.Waiting(who, time.Since(t.since), deadline, last)+r.serialHint(), nil)
	}
}

// serialHint is advice for a run with one worker. It has no line break: a running update shows only a message's first line.
func (r *Run) serialHint() string {
	if r.ctx.Parallel() != 1 {
		return ""
	}
	return " (With --parallel 1 a waiting resource can keep all others out. If this program installs the operator, " +
		"name the install with readiness.InstalledBy, or raise --parallel.)"
}

// ticketOf makes up a ticket for an operation that did not pass through the queue, such as a delete.
func (r *Run) ticketOf(args *pulumi.ErrorHookArgs) *ticket {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.tickets[args.URN] == nil {
		key := groupKey{token: string(args.Type), deadline: r.deadline, unordered: true}
		for component, deadline := range r.inherited {
			if strings.Contains(string(args.URN), "::"+component+"$"+key.token+"::") {
				key.deadline = deadline
			}
		}
		if own, bypassed := r.bypassed[args.URN]; bypassed {
			key.deadline = own
		}
		r.tickets[args.URN] = r.queue.issue(key)
	}
	return r.tickets[args.URN]
}

func (r *Run) track(urn pulumi.URN, t *ticket) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tickets[urn] = t
}
