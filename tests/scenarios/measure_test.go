package scenarios

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	orchardv1 "github.com/crd2sdk/crd2sdk/out/orchard/go/orchard/v1"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

var (
	trials        = flag.Int("trials", 0, "take the measurements of docs/figures.md, with this many cold starts")
	measuredFront = flag.String("front", "go", "the front to take them through")
)

func measuring(t *testing.T) *rand.Rand {
	if *trials == 0 {
		t.Skip("a measurement; pass -trials 100")
	}
	return rand.New(rand.NewPCG(1, 2))
}

// samples collects durations from parallel trials.
type samples struct {
	mu     sync.Mutex
	values []time.Duration
}

func (s *samples) add(d time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.values = append(s.values, d.Round(time.Millisecond))
}

func (s *samples) String() string {
	if len(s.values) == 0 {
		return "none"
	}
	sorted := slices.Sorted(slices.Values(s.values))
	return fmt.Sprintf("%d, median %v, best %v, worst %v", len(sorted), sorted[len(sorted)/2], sorted[0], sorted[len(sorted)-1])
}

// measured returns the front that -front names.
func measured(t *testing.T) front {
	at := slices.IndexFunc(everyFront(), func(f front) bool { return f.name == *measuredFront })
	if at < 0 {
		t.Fatalf("there is no front %q", *measuredFront)
	}
	return everyFront()[at]
}

// appearances returns when each tree is first seen in the cluster, once the running operation has ended.
func (s *site) appearances(names ...string) map[string]time.Time {
	seen := map[string]time.Time{}
	for ended := false; !ended && len(seen) < len(names); {
		select {
		case <-s.running:
			ended = true
		case <-time.After(50 * time.Millisecond):
		}
		for _, name := range names {
			if seen[name].IsZero() && s.cluster.Get(s, s.treePath(name), nil) {
				seen[name] = time.Now()
			}
		}
	}
	return seen
}

// Each trial installs the chart and declares a generated tree and the control side by side, so both meet the
// same delays. The webhook listens, and its CA arrives, at random times within a minute of the install.
func TestMeasureColdStarts(t *testing.T) {
	random := measuring(t)
	var ours, controls samples
	t.Cleanup(func() {
		t.Logf("of %d trials, created first time, with the lag:\nSDK: %v\ncontrol: %v", *trials, &ours, &controls)
	})
	for i := range *trials {
		last := time.Duration(random.Int64N(int64(time.Minute)))
		first, caLast := time.Duration(random.Float64()*float64(last)), random.IntN(2) == 0
		mode := []rig.Mode{rig.Down, rig.Unavailable}[random.IntN(2)]
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			s := sharedSite(t, measured(t))
			s.webhook.Set(mode)
			s.stack.ContinueOnError = true
			delete(s.webhookValues, "caBundle")
			steps := []func(){
				func() {
					s.cluster.Send(t, http.MethodPatch, rig.Webhooks+s.namespace,
						`[{"op": "add", "path": "/webhooks/0/clientConfig/caBundle", "value": "`+s.webhook.CABundle+`"}]`)
				},
				func() { s.webhook.Set(rig.Up) },
			}
			if caLast {
				slices.Reverse(steps)
			}
			var (
				ready   time.Time
				created map[string]time.Time
			)
			result := s.meanwhile(up, append(s.control(), s.tree("oak")), func() {
				s.until("the install", func() bool { return s.cluster.Get(t, rig.Webhooks+s.namespace, nil) })
				time.Sleep(first)
				steps[0]()
				time.Sleep(last - first)
				steps[1]()
				ready = time.Now()
				created = s.appearances("oak", "control")
			})
			if created["oak"].IsZero() {
				t.Fatalf("no tree: %v", result.Err)
			}
			t.Logf("ready after %v, lag %v", last, created["oak"].Sub(ready))
			ours.add(created["oak"].Sub(ready))
			if !created["control"].IsZero() {
				controls.add(created["control"].Sub(ready))
			}
		})
	}
}

// Runs alternate between the SDK and the control. Each is a whole update, with the start of the program and its plugins.
func TestMeasureReadyCluster(t *testing.T) {
	measuring(t)
	s := sharedSite(t, measured(t))
	s.installByHand()
	s.webhook.Set(rig.Up)
	s.run(up, s.tree("warm")).Must(t)
	for _, count := range []int{1, 200} {
		var times [2]samples
		for round := range 2 * max(1, *trials/20) {
			var p program
			for i := range count {
				name := fmt.Sprint("tree-", count, "-", round, "-", i)
				p = append(p, []declaration{s.tree(name), s.untypedTree(name, "v1")}[round%2])
			}
			s.stack = s.cluster.Stack(t)
			start := time.Now()
			s.run(up, p...).Must(t)
			times[round%2].add(time.Since(start))
		}
		t.Logf("%d resources:\nSDK: %v\ncontrol: %v", count, &times[0], &times[1])
	}
}

// Each trial needs a CRD of its own, so it calls the body of the generated constructors with a group of its own.
func TestMeasureLateCRD(t *testing.T) {
	measuring(t)
	for _, seconds := range []time.Duration{2, 5, 10, 20, 35, 50, 60, 75, 100, 140} {
		t.Run(fmt.Sprint(seconds*time.Second), func(t *testing.T) {
			t.Parallel()
			s := sharedSite(t, fronts[0])
			group := s.namespace + ".example.com"
			crds := strings.ReplaceAll(rig.OrchardCRDs(t), "orchard.example.com", group)
			var ready, created time.Time
			s.during(func() rig.Result {
				return s.stack.Up(func(ctx *pulumi.Context) error {
					var tree pulumi.CustomResourceState
					args := &orchardv1.TreeArgs{Spec: &orchardv1.TreeSpecArgs{Species: pulumi.String("Pear")}}
					check(registerKind(ctx, group+"/v1", "Tree", "oak", args, &tree, nil))
					tree.ID().ApplyT(func(pulumi.ID) bool { created = time.Now(); return true })
					return nil
				})
			}, func() {
				s.hear(forCRD)
				time.Sleep(seconds * time.Second)
				s.cluster.Apply(t, crds)
				ready = time.Now()
			}).Must(t)
			t.Logf("lag %v", created.Sub(ready).Round(100*time.Millisecond))
		})
	}
}
