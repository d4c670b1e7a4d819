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
	"github.com/crd2sdk/crd2sdk/templates/go/custom"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

var trials = flag.Int("trials", 0, "take the measurements of docs/figures.md, with this many cold starts")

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

// stamp notes when the program learns that a resource has been created.
func stamp(res pulumi.CustomResource, at *time.Time) {
	res.ID().ApplyT(func(id pulumi.ID) bool {
		if id != "" {
			*at = time.Now()
		}
		return true
	})
}

// programStart is the key of the stamp for the start of the program.
const programStart = ""

// upStamped updates from Go, and stamps the resources that stamps names.
func (s *site) upStamped(p program, stamps map[string]*time.Time) rig.Result {
	return s.stack.Up(func(ctx *pulumi.Context) error {
		if at := stamps[programStart]; at != nil {
			*at = time.Now()
		}
		for name, res := range must(declareInGo(ctx, p)) {
			if at := stamps[name]; at != nil {
				stamp(res.(pulumi.CustomResource), at)
			}
		}
		return nil
	})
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
			s := sharedSite(t, fronts[0])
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
			var ready, created, controlCreated time.Time
			result := s.during(func() rig.Result {
				return s.upStamped(append(s.control(), s.tree("oak")), map[string]*time.Time{"control": &controlCreated, "oak": &created})
			}, func() {
				rig.Eventually(t, "the install", func() bool { return s.cluster.Get(t, rig.Webhooks+s.namespace, nil) })
				time.Sleep(first)
				steps[0]()
				time.Sleep(last - first)
				steps[1]()
				ready = time.Now()
			})
			if created.IsZero() || !s.cluster.Get(t, s.treePath("oak"), nil) {
				t.Fatalf("no tree: %v", result.Err)
			}
			t.Logf("ready after %v, lag %v", last, created.Sub(ready))
			ours.add(created.Sub(ready))
			if !controlCreated.IsZero() {
				controls.add(controlCreated.Sub(ready))
			}
		})
	}
}

// Runs alternate between the SDK and the control. Each is timed from the program's start to its last resource.
func TestMeasureReadyCluster(t *testing.T) {
	measuring(t)
	s := sharedSite(t, fronts[0])
	s.installByHand()
	s.webhook.Set(rig.Up)
	for _, count := range []int{1, 50} {
		var times [2]samples
		for round := range 2 * max(1, *trials/10) {
			var p program
			created, stamps := make([]time.Time, count), map[string]*time.Time{}
			for i := range count {
				name := fmt.Sprint("tree-", count, "-", round, "-", i)
				p, stamps[name] = append(p, []declaration{s.tree(name), s.untypedTree(name, "v1")}[round%2]), &created[i]
			}
			s.stack = s.cluster.Stack(t)
			var start time.Time
			stamps[programStart] = &start
			s.upStamped(p, stamps).Must(t)
			times[round%2].add(slices.MaxFunc(created, time.Time.Compare).Sub(start))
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
					check(custom.Register(ctx, group+"/v1", "Tree", "oak", args, &tree, nil))
					stamp(&tree, &created)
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
