package gate

import (
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

const testAdmitEvery = 15 * time.Second

// crowd queues n resources for each kind, and returns the channel on which the admitted ones appear.
func crowd(q *queue, n int, kinds ...string) chan *ticket {
	admitted := make(chan *ticket, n*len(kinds))
	for _, kind := range kinds {
		for range n {
			go func() {
				t := q.issue(groupKey{token: kind})
				q.enter(t)
				admitted <- t
			}()
		}
		synctest.Wait()
	}
	return admitted
}

func wantInside(t *testing.T, admitted chan *ticket, want int) {
	t.Helper()
	if synctest.Wait(); len(admitted) != want {
		t.Errorf("%d resources are inside, want %d", len(admitted), want)
	}
}

func drain(q *queue, admitted chan *ticket) {
	for synctest.Wait(); len(admitted) > 0; synctest.Wait() {
		q.leave(<-admitted, true)
	}
}

func TestGroupOpensOnceOneGetsThrough(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := newQueue(8, testAdmitEvery)
		admitted := crowd(q, 50, "Tree")
		wantInside(t, admitted, 1)
		q.leave(<-admitted, false)
		wantInside(t, admitted, 1)
		q.leave(<-admitted, true)
		wantInside(t, admitted, 7)
		drain(q, admitted)
		if len(q.waiting) != 0 {
			t.Errorf("%d resources never entered", len(q.waiting))
		}
	})
}

func TestAWorkerIsAlwaysLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := newQueue(8, testAdmitEvery)
		var kinds []string
		for i := range 12 {
			kinds = append(kinds, fmt.Sprint("Kind", i))
		}
		admitted := crowd(q, 3, kinds...)
		wantInside(t, admitted, 2)
		time.Sleep(time.Hour)
		wantInside(t, admitted, 7)
		drain(q, admitted)
	})
}

func TestAKindThatOthersNeedGetsIn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := newQueue(8, testAdmitEvery)
		stuck := crowd(q, 20, "Constraint", "OtherConstraint")
		needed := crowd(q, 3, "Template")
		wantInside(t, needed, 0)
		time.Sleep(testAdmitEvery)
		wantInside(t, needed, 1)
		drain(q, needed)
		if slices.ContainsFunc(q.waiting, func(waiting *ticket) bool { return waiting.group.token == "Template" }) {
			t.Error("a template still waits, although the first got through")
		}
		drain(q, stuck)
	})
}

func TestOneLeaderRetriesForItsGroup(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := newQueue(4, testAdmitEvery)
		admitted := crowd(q, 10, "Tree")
		q.leave(<-admitted, true)
		leader, follower, unchanged := <-admitted, <-admitted, <-admitted
		if q.follow(leader) != nil {
			t.Error("the first to fail should try again itself")
		}
		leaderDone := q.follow(follower)
		q.leave(unchanged, true)
		wantInside(t, admitted, 0)

		q.fail(leader)
		<-leaderDone
		q.leave(leader, true)
		q.leave(follower, true)
		drain(q, admitted)
	})
}
