package apply

import (
	"context"
	"errors"
	"time"

	"github.com/crd2sdk/crd2sdk/templates/go/notready"
)

// Patience repeats an attempt at the gate's pace, for as long as its error says that something is not ready.
type Patience struct {
	// Subject names what waits, such as `Certificate "web"`.
	Subject  string
	Deadline time.Duration
	// Wordings are an operator's own for "not ready yet".
	Wordings []string
	// Say gets a line of progress for each new cause, and a reminder now and then.
	Say func(string)
}

// GaveUp is the error of a wait that has reached its deadline.
type GaveUp struct{ error }

// Late returns the error of an attempt that is to be repeated. awaited completes "waiting for", and check says where to look.
func Late(awaited, check string, cause error) error {
	return &lateError{cause: notready.Cause{ID: awaited, Awaited: awaited, Check: check}, error: cause, routine: true}
}

// Do makes at least one attempt.
func (p Patience) Do(ctx context.Context, attempt func() error) error {
	own, err := notready.Classifier(p.Wordings)
	if err != nil {
		return err
	}
	var (
		started, pace = time.Now(), notready.Pace()
		pause         time.Duration
		said          string
		saidAt        time.Time
	)
	for {
		began, err := time.Now(), attempt()
		if ctx.Err() != nil && err != nil {
			return errors.New("interrupted; it is safe to apply again")
		} else if err == nil {
			return nil
		}
		late, isLate := errors.AsType[*lateError](classify(err))
		if cause, isOwn := own(err.Error()); !isLate && isOwn {
			late = &lateError{cause: cause, error: err}
		} else if !isLate {
			return err
		}
		waited := time.Since(started)
		if waited >= p.Deadline {
			return GaveUp{errors.New(late.cause.GaveUp(p.Subject, waited, late.Error()))}
		}
		if (!late.routine || waited >= pace.Interval) && (said != late.Error() && time.Since(saidAt) >= time.Second || time.Since(saidAt) >= pace.RemindEvery) {
			said, saidAt = late.Error(), time.Now()
			p.Say(late.cause.Waiting(p.Subject, waited, p.Deadline, said))
		}
		pause = min(max(2*pause, late.firstPause()), pace.Interval)
		sleepUntil(ctx, began.Add(min(pause, started.Add(p.Deadline).Sub(began))))
	}
}
