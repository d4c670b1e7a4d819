package corpus_test

import (
	"encoding/json"
	"errors"
	"syscall"
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/tests/internal/corpus"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// cpuTime is that of this process, which is the program, and of the engines and providers that have ended.
func cpuTime() (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		_ = syscall.Getrusage(who, &usage) // It fails only for a wrong who.
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}

// TestMeasureCost takes the figures of six operators in one stack, after each of three updates.
func TestMeasureCost(t *testing.T) {
	if !*installAll {
		t.Skip("a measurement; pass -install-all")
	}
	c := rig.New(t)
	var installs []pulumi.RunFunc
	for _, p := range corpus.All(t, "cert-manager", "karpenter", "keda", "prometheus-operator", "strimzi", "traefik") {
		_, install := installer(t, c, p)
		installs = append(installs, install)
	}
	program := func(ctx *pulumi.Context) (err error) {
		for _, install := range installs {
			err = errors.Join(err, install(ctx))
		}
		return err
	}
	s := c.Stack(t)
	for update := range 3 {
		s.Up(program).Must(t)
		state, err := json.Marshal(s.Resources())
		check(t, err)
		start := cpuTime()
		preview := s.Preview(program).Must(t)
		t.Logf("after update %d: %.1f MB of state; a preview takes %.1f CPU s and plans %v", update+1, float64(len(state))/1e6, (cpuTime() - start).Seconds(), preview.Changes)
	}
}
