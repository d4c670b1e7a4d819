package terraform_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

var rounds = flag.Int("rounds", 0, "take the measurements of docs/figures.md, with this many runs of each")

func measuring(t *testing.T) {
	if *rounds == 0 {
		t.Skip("a measurement; pass -rounds 5")
	}
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2].Round(time.Millisecond)
}

// largeSpec has 150 values, five levels deep.
func largeSpec() string {
	var parts []string
	for i := range 30 {
		parts = append(parts, fmt.Sprintf(`{ name = "part-%d", pins = { a = { volts = 1.5 }, b = { volts = 3 }, c = { volts = 5 }, d = { volts = %[1]d } } }`, i))
	}
	return `{ mode = "fast", parts = [` + strings.Join(parts, ",\n") + `] }`
}

// The CPU time is that of the command and its providers. The control checks nothing.
func TestMeasurePlans(t *testing.T) {
	measuring(t)
	var typed, bare strings.Builder
	for i := range 100 {
		typed.WriteString(gadget(fmt.Sprint("typed", i), largeSpec()))
		fmt.Fprintf(&bare, `resource "kubectl_manifest" "bare%d" {
  yaml_body         = yamlencode({ apiVersion = "lab.example.com/v1", kind = "Gadget", metadata = { name = "bare%[1]d" }, spec = %s })
  server_side_apply = true
}
`, i, largeSpec())
	}
	ours, control := gadgetWorkspace(t, typed.String()), newWorkspace(t)
	control.write("main.tf", fmt.Sprintf("terraform {\nrequired_providers {\nkubectl = { source = \"alekc/kubectl\" }\n}\n}\nprovider \"kubectl\" { config_path = %q }\n%s",
		control.cluster.Kubeconfig, &bare))
	control.run(0, "init")
	for _, stage := range []string{"that creates them", "with no change"} {
		var times [2][]time.Duration
		for round := range 2 * *rounds {
			plan := []*workspace{ours, control}[round%2].command("plan")
			rig.Output(t, plan)
			times[round%2] = append(times[round%2], plan.ProcessState.UserTime()+plan.ProcessState.SystemTime())
		}
		t.Logf("a plan of 100 objects %s: %v of CPU, and the control's %v", stage, median(times[0]), median(times[1]))
		ours.apply()
		control.apply()
	}
}

// The time is that of a whole apply, with its plan.
func TestMeasureDenial(t *testing.T) {
	measuring(t)
	w, webhook := newWorkspace(t), rig.NewWebhook(t)
	webhook.Set(rig.Up)
	webhook.Deny("no pears here")
	w.generate(".", &config.Config{Name: "orchard", Chart: config.Chart{Ref: rig.OrchardChart()}})
	w.operator(fmt.Sprintf("helm_wait = false\nwebhook = { url = %q, caBundle = %q }", webhook.URL, webhook.CABundle))
	w.run(0, "init")
	w.apply()
	w.write("tree.tf", "module \"oak\" {\nsource = \"./modules/orchard/v1/tree\"\nmetadata = { name = \"oak\" }\nspec = { species = \"Pear\" }\n}")
	w.run(0, "init")
	var times []time.Duration
	for range *rounds {
		began := time.Now()
		expectText(t, w.failedApply(), "no pears here")
		times = append(times, time.Since(began))
	}
	t.Logf("a denial ends the apply after %v, at worst %v", median(times), slices.Max(times).Round(time.Millisecond))
}
