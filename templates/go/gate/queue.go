package gate

import (
	"math"
	"slices"
	"sync"
	"time"
)

// queue decides when resources go to the engine, where each holds a worker for as long as it waits. The queue always
// leaves one worker free, because the program may yet need it to install the operator. Of each group, one resource
// goes first: the leader. The others stay in the program until it has succeeded.
type queue struct {
	// maxInside bounds the resources inside the engine, and maxLeaders those of them whose group is not open.
	maxInside, maxLeaders int
	admitEvery            time.Duration
	unbounded             bool

	mu          sync.Mutex
	groups      map[groupKey]*group
	waiting     []*ticket
	inside      int
	lastThrough time.Time
	extraTimer  *time.Timer
}

// groupKey is the same for resources that the cluster will start to accept at the same time. Each kind is a group of
// its own, because creating a resource of one kind may be what brings the CRD of another.
type groupKey struct {
	cluster  Cluster
	token    string
	deadline time.Duration
	// An unordered group has no leader, because the queue cannot tell when the write of one of its resources succeeds:
	// the resource may go on to wait for a condition, or be a delete, whose end the program never hears of.
	unordered bool
}

type group struct {
	groupKey
	kindAwaited sync.Once
	inside      int
	succeeded   bool
	// leader alone repeats its request. Any others that are inside the engine pause until leaderDone closes.
	leader     *ticket
	leaderDone chan struct{}
	toldCause  string
	toldAt     time.Time
}

// open reports whether all of the group may go to the engine.
func (g *group) open() bool { return g.unordered || g.succeeded && g.leader == nil }

// ticket is what the queue knows of one resource.
type ticket struct {
	group    *group
	probe    *probe
	admitted chan struct{}
	// since is the time from which the deadline counts, and attempted the time at which the latest request started.
	since, attempted time.Time
	// extra marks a resource that admitOneMore let in.
	extra, failed bool
}

// newQueue takes the engine's number of workers. Mocks report none, and get no queue.
func newQueue(workers int, admitEvery time.Duration) *queue {
	q := &queue{maxInside: max(1, workers-1), maxLeaders: max(1, workers/3), admitEvery: admitEvery, groups: map[groupKey]*group{}}
	if workers <= 0 {
		q.maxInside, q.unbounded = math.MaxInt, true
	}
	return q
}

// issue returns a ticket. It counts for nothing until it is passed to enter.
func (q *queue) issue(key groupKey) *ticket {
	q.mu.Lock()
	defer q.mu.Unlock()
	key.unordered = key.unordered || q.unbounded
	if q.groups[key] == nil {
		q.groups[key] = &group{groupKey: key}
	}
	return &ticket{group: q.groups[key], admitted: make(chan struct{}), since: time.Now(), attempted: time.Now()}
}

// enter blocks until the resource may go to the engine.
func (q *queue) enter(t *ticket) {
	q.mu.Lock()
	q.waiting = append(q.waiting, t)
	q.advance()
	q.mu.Unlock()
	<-t.admitted
}

// leave notes that the engine has finished with a resource, and lets others in.
func (q *queue) leave(t *ticket, registered bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.inside--
	t.group.inside--
	t.stopLeading()
	if registered && !t.failed {
		t.group.succeeded, q.lastThrough = true, time.Now()
		if t.extra {
			q.admitOneMore()
		}
	}
	q.advance()
}

// advance admits every waiting resource that the limits allow.
func (q *queue) advance() {
	leaders := 0
	for _, g := range q.groups {
		if !g.open() {
			leaders += g.inside
		}
	}
	q.waiting = slices.DeleteFunc(q.waiting, func(t *ticket) bool {
		if q.inside >= q.maxInside {
			return false
		}
		if !t.group.open() {
			if t.group.inside > 0 || leaders >= q.maxLeaders {
				return false
			}
			leaders++
		}
		q.admit(t)
		return true
	})
	if len(q.waiting) > 0 && q.extraTimer == nil {
		q.extraTimer = time.AfterFunc(q.admitEvery, func() {
			q.mu.Lock()
			defer q.mu.Unlock()
			q.extraTimer = nil
			q.admitOneMore()
			q.advance()
		})
	}
}

// admitOneMore lets a resource in although its group is not open. Without this, a leader that needs a resource
// which is still in the queue would wait until its deadline.
func (q *queue) admitOneMore() {
	if len(q.waiting) == 0 || q.inside >= q.maxInside {
		return
	}
	next := slices.MinFunc(q.waiting, func(a, b *ticket) int { return a.group.inside - b.group.inside })
	q.waiting = slices.DeleteFunc(q.waiting, func(t *ticket) bool { return t == next })
	next.extra = true
	q.admit(next)
}

func (q *queue) admit(t *ticket) {
	q.inside++
	t.group.inside++
	// The deadline is for waiting on the operator, so it starts again whenever a resource ahead in the queue succeeds.
	if q.lastThrough.After(t.since) {
		t.since = q.lastThrough
	}
	t.attempted = time.Now()
	close(t.admitted)
}

// follow notes that the resource met an operator that is not ready. It returns nil if the resource is to try
// again itself, and otherwise a channel that closes when its leader has an answer.
func (q *queue) follow(t *ticket) <-chan struct{} {
	q.mu.Lock()
	defer q.mu.Unlock()
	g := t.group
	if g.leader == nil && !g.unordered {
		g.succeeded, g.leader, g.leaderDone = false, t, make(chan struct{})
	}
	if g.leader == t {
		return nil
	}
	return g.leaderDone
}

// fail notes that the resource will not try again. Those that pause for it wake now, and not in leave, because the
// engine may wait for them to end before it reports the failure.
func (q *queue) fail(t *ticket) {
	q.mu.Lock()
	defer q.mu.Unlock()
	t.failed = true
	t.stopLeading()
}

func (t *ticket) stopLeading() {
	if t.group.leader == t {
		close(t.group.leaderDone)
		t.group.leader, t.group.leaderDone = nil, nil
	}
}

// shouldTell allows a group one message for each new cause, and a reminder now and then.
func (q *queue) shouldTell(t *ticket, cause string, remindEvery time.Duration) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if t.group.toldCause == cause && time.Since(t.group.toldAt) < remindEvery {
		return false
	}
	t.group.toldCause, t.group.toldAt = cause, time.Now()
	return true
}
