package apply

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/crd2sdk/crd2sdk/templates/go/notready"
)

// routineWait is how long a wait that the run has caused goes without a word.
const routineWait = 5 * time.Second

// reporter ends tasks and prints for them. All that the server says about an object passes its redact here.
type reporter struct {
	mu       sync.Mutex
	out, log io.Writer
	// said has the time of the last progress message, for each kind and cause.
	said map[string]time.Time
}

func (r *reporter) logf(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	fmt.Fprintf(r.log, format+"\n", args...)
}

func (r *reporter) accepted(t *task, result *written, verb string) {
	t.outcome.Store(&outcome{at: time.Now(), created: result.created, generation: result.Generation})
	for _, warning := range result.warnings {
		r.logf("Warning: %s: %s", t, t.redact(warning))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	fmt.Fprintln(r.out, t, verb)
}

func (r *reporter) failed(t *task, message string) {
	message = t.redact(message)
	t.outcome.Store(&outcome{at: time.Now(), failure: message})
	r.logf("Error: %s", message)
}

// waiting lets one object speak for all of its kind that wait for the same thing.
func (r *reporter) waiting(t *task, waited, timeout time.Duration) {
	if t.late.routine && waited < routineWait {
		return
	}
	key := t.GroupVersionKind.String() + " " + t.late.cause.ID
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.said[key]) >= notready.Pace().RemindEvery {
		r.said[key] = time.Now()
		fmt.Fprintln(r.log, t.late.cause.Waiting(t.String(), waited, timeout, t.redact(t.late.Error())))
	}
}
