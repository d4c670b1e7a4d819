package gate

import (
	"math"
	"slices"
	"sync"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// queue decides when resources go to the engine. It always leaves the engine one worker, for an install that
// nobody named. Within that, a lane sends one resource ahead, and opens when that one has got through.
type queue struct {
	// places bounds the resources inside the engine, and probes those of them whose lane is not open.
	places, probes int
	admitEvery     time.Duration
	unbounded      bool

	mu          sync.Mutex
	lanes       map[laneKey]*lane
	waiting     []*ticket
	inside      int
	lastThrough time.Time
	nudge       *time.Timer
}

// laneKey groups the resources that become possible together. Kinds differ: one's CRD may come from another.
type laneKey struct {
	provider pulumi.ProviderResource
	token    string
	deadline time.Duration
	// unordered lanes are always open. Their resources may stay long after the write, or leave unseen.
	unordered bool
}

type lane struct {
	laneKey
	kindAwaited sync.Once
	inside      int
	proven      bool
	// scout repeats its request for all of the lane. The others rest until scoutDone closes.
	scout     *ticket
	scoutDone chan struct{}
	toldCause string
	toldAt    time.Time
}

func (l *lane) open() bool { return l.unordered || l.proven && l.scout == nil }

// ticket is one resource's passage.
type ticket struct {
	lane     *lane
	probe    *probe
	admitted chan struct{}
	// since starts the deadline, and attempted the latest request.
	since, attempted time.Time
	nudged, failed   bool
}

// newQueue takes the engine's number of workers. Mocks report none, and get no queue.
func newQueue(workers int, admitEvery time.Duration) *queue {
	q := &queue{places: max(1, workers-1), probes: max(1, workers/3), admitEvery: admitEvery, lanes: map[laneKey]*lane{}}
	if workers <= 0 {
		q.places, q.unbounded = math.MaxInt, true
	}
	return q
}

// issue returns a ticket, which takes no place until it enters.
func (q *queue) issue(key laneKey) *ticket {
	q.mu.Lock()
	defer q.mu.Unlock()
	key.unordered = key.unordered || q.unbounded
	if q.lanes[key] == nil {
		q.lanes[key] = &lane{laneKey: key}
	}
	return &ticket{lane: q.lanes[key], admitted: make(chan struct{}), since: time.Now(), attempted: time.Now()}
}

// enter blocks until the resource may go to the engine.
func (q *queue) enter(t *ticket) {
	q.mu.Lock()
	q.waiting = append(q.waiting, t)
	q.advance()
	q.mu.Unlock()
	<-t.admitted
}

// leave gives up the place of a resource that the engine has finished with.
func (q *queue) leave(t *ticket, registered bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.inside--
	t.lane.inside--
	t.resign()
	if registered && !t.failed {
		t.lane.proven, q.lastThrough = true, time.Now()
		if t.nudged {
			q.admitOneMore()
		}
	}
	q.advance()
}

func (q *queue) advance() {
	probing := 0
	for _, l := range q.lanes {
		if !l.open() {
			probing += l.inside
		}
	}
	q.waiting = slices.DeleteFunc(q.waiting, func(t *ticket) bool {
		if q.inside >= q.places {
			return false
		}
		if !t.lane.open() {
			if t.lane.inside > 0 || probing >= q.probes {
				return false
			}
			probing++
		}
		q.admit(t)
		return true
	})
	if len(q.waiting) > 0 && q.nudge == nil {
		q.nudge = time.AfterFunc(q.admitEvery, func() {
			q.mu.Lock()
			defer q.mu.Unlock()
			q.nudge = nil
			q.admitOneMore()
			q.advance()
		})
	}
}

// admitOneMore goes past the rule for lanes, in case those inside wait for one that is still outside.
func (q *queue) admitOneMore() {
	if len(q.waiting) == 0 || q.inside >= q.places {
		return
	}
	next := slices.MinFunc(q.waiting, func(a, b *ticket) int { return a.lane.inside - b.lane.inside })
	q.waiting = slices.DeleteFunc(q.waiting, func(t *ticket) bool { return t == next })
	next.nudged = true
	q.admit(next)
}

func (q *queue) admit(t *ticket) {
	q.inside++
	t.lane.inside++
	// Time in a queue that stood still counts towards the deadline. Time in one that moved does not.
	if q.lastThrough.After(t.since) {
		t.since = q.lastThrough
	}
	t.attempted = time.Now()
	close(t.admitted)
}

// follow notes that the resource met an operator that is not ready. It returns nil if the resource is to try
// again itself, and otherwise a channel that closes when its scout has an answer.
func (q *queue) follow(t *ticket) <-chan struct{} {
	q.mu.Lock()
	defer q.mu.Unlock()
	l := t.lane
	if l.scout == nil && !l.unordered {
		l.proven, l.scout, l.scoutDone = false, t, make(chan struct{})
	}
	if l.scout == t {
		return nil
	}
	return l.scoutDone
}

// fail notes that the resource will not try again. Its followers wake now: the engine may wait for them first.
func (q *queue) fail(t *ticket) {
	q.mu.Lock()
	defer q.mu.Unlock()
	t.failed = true
	t.resign()
}

func (t *ticket) resign() {
	if t.lane.scout == t {
		close(t.lane.scoutDone)
		t.lane.scout, t.lane.scoutDone = nil, nil
	}
}

// shouldTell allows a lane one message for each new cause, and a reminder now and then.
func (q *queue) shouldTell(t *ticket, cause string, remindEvery time.Duration) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if t.lane.toldCause == cause && time.Since(t.lane.toldAt) < remindEvery {
		return false
	}
	t.lane.toldCause, t.lane.toldAt = cause, time.Now()
	return true
}
