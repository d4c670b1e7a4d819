package notready

import "time"

// Pacing holds the deadlines and intervals of a wait.
type Pacing struct {
	// Deadline is the default length of a wait, and PreviewDeadline the longest wait of a preview.
	Deadline, PreviewDeadline time.Duration
	// Interval runs from the start of one attempt to the start of the next.
	Interval time.Duration
	// BriskFor is how long Interval holds where attempts are counted. See [Pacing.Next].
	BriskFor time.Duration
	// MaxFailures is the last failure that Pulumi's engine shows to a hook. At the next one it drops the cause.
	MaxFailures int
	// RemindEvery separates progress messages.
	RemindEvery time.Duration
	// AdmitEvery is how often a queue that stands still lets one more resource try.
	AdmitEvery time.Duration
	// DeclarationPatience is how long a run waits for the program to declare a component that the stack has had.
	DeclarationPatience time.Duration
	// InstallPatience is how long a resource waits for an install that was declared after it, and may need it.
	InstallPatience time.Duration
}

type paceFile struct {
	DeadlineMs, PreviewDeadlineMs, IntervalMs, BriskForMs, RemindEveryMs, AdmitEveryMs int
	DeclarationPatienceMs, InstallPatienceMs, MaxFailures                              int
}

func milliseconds(n int) time.Duration { return time.Duration(n) * time.Millisecond }

// Pace returns the pacing of rules.json.
func Pace() Pacing {
	p := rules().Pace
	return Pacing{
		Deadline:            milliseconds(p.DeadlineMs),
		PreviewDeadline:     milliseconds(p.PreviewDeadlineMs),
		Interval:            milliseconds(p.IntervalMs),
		BriskFor:            milliseconds(p.BriskForMs),
		MaxFailures:         p.MaxFailures,
		RemindEvery:         milliseconds(p.RemindEveryMs),
		AdmitEvery:          milliseconds(p.AdmitEveryMs),
		DeclarationPatience: milliseconds(p.DeclarationPatienceMs),
		InstallPatience:     milliseconds(p.InstallPatienceMs),
	}
}

// Next returns the interval that follows a failure under Pulumi's cap on retries, or false when it is time to
// give up. After BriskFor it spreads the attempts that are left, so that the last one falls on the deadline.
func (p Pacing) Next(failures int, waited, deadline time.Duration) (interval time.Duration, retry bool) {
	attemptsLeft, timeLeft := p.MaxFailures-failures, deadline-waited
	if attemptsLeft <= 0 || timeLeft <= 0 {
		return 0, false
	}
	interval = p.Interval
	if waited >= p.BriskFor {
		interval = max(interval, timeLeft/time.Duration(attemptsLeft))
	}
	return min(interval, timeLeft), true
}
