package apply_test

import (
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

var rounds = flag.Uint64("rounds", 0, "how many shuffled first runs TestMeasureFirstRuns makes with each tool")

// TestMeasureFirstRuns is a measurement, and runs only with -rounds. It is no benchmark because cert-manager's
// webhook needs a *testing.T.
func TestMeasureFirstRuns(t *testing.T) {
	if *rounds == 0 {
		t.Skip("needs -rounds")
	}
	for name, prepare := range operators {
		t.Run(name, func(t *testing.T) {
			run := prepare(t, rig.Shared(t))
			var ours, control int
			for seed := range *rounds {
				if ok, output := run(seed, crd2sdk, "apply"); ok {
					ours++
				} else {
					t.Errorf("seed %d:\n%s", seed, output)
				}
				if ok, _ := run(seed, "kubectl", "apply", "--server-side", "--cache-dir", t.TempDir()); ok {
					control++
				}
			}
			t.Logf("of %d first runs, crd2sdk apply completed %d and kubectl apply --server-side %d", *rounds, ours, control)
		})
	}
}

// BenchmarkReadyCluster creates 500 objects, half of them custom resources, with each tool in turn.
func BenchmarkReadyCluster(b *testing.B) {
	const g = group("bench.example.com")
	c := rig.New(b)
	c.Apply(b, g.crd("size: {type: integer}"))
	var documents []string
	for i := range 250 {
		documents = append(documents, configMap(fmt.Sprint("c", i), "a: b"), g.widget(fmt.Sprint("w", i), "size: 1"))
	}
	seconds := func(program string, args ...string) float64 {
		args = append(args, "-n", c.Namespace(b))
		began := time.Now()
		start(b, c, stream(documents...), program, args...).expect(0)
		return time.Since(began).Seconds()
	}
	// The server holds back the first seconds of writes to a new kind, and kubectl fills its cache.
	seconds("kubectl", "apply", "--server-side")
	var ours, control []float64
	for b.Loop() {
		ours = append(ours, seconds(crd2sdk, "apply"))
		control = append(control, seconds("kubectl", "apply", "--server-side"))
	}
	median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ours), "crd2sdk-s")
	b.ReportMetric(median(control), "kubectl-s")
	b.ReportMetric(median(ours)/median(control), "ratio")
}
