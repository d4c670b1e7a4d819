// Package convert_test compiles and runs the programs that `crd2sdk convert` prints.
package convert_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/crd2sdk/crd2sdk/tests/internal/corpus"
	"github.com/crd2sdk/crd2sdk/tests/internal/npm"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
	"github.com/crd2sdk/crd2sdk/tests/internal/roundtrip"
	"github.com/crd2sdk/crd2sdk/tests/internal/roundtrip/record"
)

func TestMain(m *testing.M) { rig.Main(m) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func exactProject(t *testing.T) corpus.Project {
	projects, err := corpus.Projects("testdata", "exact")
	check(t, err)
	return projects[0]
}

// TestGoSendsEveryStoredNull is stricter than the round trips, in which a null need not be sent.
func TestGoSendsEveryStoredNull(t *testing.T) {
	p, batch := exactProject(t), roundtrip.NewBatch("convert")
	sdk, err := batch.Generate(t.Context(), p.Config())
	check(t, err)
	converted, err := roundtrip.Convert(t.Context(), sdk.Config, "go", p.Examples)
	check(t, err)
	for _, want := range []string{"baseRelease.Ref()", "batchv1.NewCronJob("} {
		if !strings.Contains(string(converted.Source), want) {
			t.Errorf("no %s in:\n%s", want, converted.Source)
		}
	}
	key, err := sdk.Add(t.Context(), "manifests", converted.Source, nil)
	check(t, err)
	outcomes, err := batch.Run(t.Context())
	check(t, err)
	for _, example := range p.Examples {
		var want, got map[string]any
		check(t, kubeyaml.Unmarshal(example.Data, &want))
		i := slices.IndexFunc(outcomes[key].Resources, func(r record.Resource) bool { return r.Name == want["metadata"].(map[string]any)["name"] })
		if i < 0 {
			t.Fatalf("%s was not registered: %s", example.Name, outcomes[key].Error)
		}
		check(t, json.Unmarshal(outcomes[key].Resources[i].JSON, &got))
		if difference := cmp.Diff(want, got); difference != "" {
			t.Errorf("%s (-want +got)\n%s", example.Name, difference)
		}
	}
}

func TestTypeScriptCompiles(t *testing.T) {
	rig.Need(t, "node", "npm")
	p, dir := exactProject(t), t.TempDir()
	check(t, npm.Prepare(dir))
	cfg := new(p.Config())
	_, err := npm.Generate(cfg, filepath.Join(dir, "packages", p.Name))
	check(t, err)
	converted, err := roundtrip.Convert(t.Context(), cfg, "typescript", p.Examples)
	check(t, err)
	check(t, os.WriteFile(filepath.Join(dir, "exact.ts"), converted.Source, 0o600))
	check(t, os.WriteFile(filepath.Join(dir, "running.ts"), convertRunning(t, cfg, "typescript", "testdata/state.json"), 0o600))
	check(t, npm.Build(dir))
}
