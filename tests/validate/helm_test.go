package validate_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	kubeyaml "sigs.k8s.io/yaml"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// TestWhatHelmsSchemaRefusesIsAFinding uses a chart whose schemas close every object, so the verdicts must be equal.
func TestWhatHelmsSchemaRefusesIsAFinding(t *testing.T) {
	t.Parallel()
	rig.Need(t, "helm")
	const chart = "testdata/chart"
	text, err := os.ReadFile("testdata/values.yaml")
	check(t, err)
	dir, m := t.TempDir(), mutator{rand.New(rand.NewPCG(*seed, 0))}
	refusals, accepted := map[string]string{}, 0
	for n := range 4 * *mutations {
		var values object
		if check(t, kubeyaml.Unmarshal(text, &values)); n == 1 {
			below(values, "image")["policy"] = canary
		} else if n > 1 {
			m.mutate(values, nil)
		}
		name := filepath.Join(dir, fmt.Sprintf("values-%d.json", n))
		write(t, name, marshal(t, values))
		output, err := exec.CommandContext(t.Context(), "helm", "template", chart, "-f", name).CombinedOutput()
		if refusals[name] = string(output); err == nil {
			refusals[name], accepted = "", accepted+1
			// Helm passes over the values of a subchart that is off, and the inferred types do not.
			if below(values, "store")["enabled"] != true {
				delete(refusals, name)
			}
		}
	}
	result, err := gen.Validate(t.Context(), &config.Config{Chart: config.Chart{Ref: chart}}, gen.Options{}, "", []string{dir})
	check(t, err)
	findings := map[string]string{}
	for _, f := range result.Findings {
		if findings[f.File] += f.Path + ": " + f.Message + "\n"; strings.Contains(f.Message, canary) {
			t.Errorf("a finding quotes a value: %+v", f)
		}
	}
	for name, refusal := range refusals {
		if values, _ := os.ReadFile(name); (refusal == "") != (findings[name] == "") {
			t.Errorf("%s\nHelm: %s\nvalidate: %s", values, refusal, findings[name])
		}
	}
	if accepted < 2 || accepted >= len(refusals) {
		t.Errorf("Helm accepts %d of %d files", accepted, len(refusals))
	}
}
