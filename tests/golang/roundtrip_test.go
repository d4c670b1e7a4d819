package golang_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
	"github.com/crd2sdk/crd2sdk/tests/internal/corpus"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
	"github.com/crd2sdk/crd2sdk/tests/internal/roundtrip"
)

// TestRoundTrips covers the hard shapes, seeded random schemas, and the first program of each README.
func TestRoundTrips(t *testing.T) {
	hard, err := corpus.Projects(rig.Path("tests/internal/sdks"), "shapes")
	check(t, err)
	projects := append(hard, corpus.Project{Name: "orchard", Chart: rig.OrchardChart()})
	for seed := range uint64(2) {
		projects = append(projects, randomProject(t, seed))
	}

	batch := roundtrip.NewBatch("roundtrip")
	manifests, readmes := map[string]*roundtrip.Manifests{}, map[string]string{}
	for _, p := range projects {
		sdk, err := batch.Generate(t.Context(), p.Config())
		check(t, err)
		check(t, sdk.Vet(t.Context()))
		if len(sdk.Warnings) > 0 {
			t.Errorf("%s: %v", p.Name, sdk.Warnings)
		}
		if len(p.Examples) > 0 {
			manifests[p.Name], err = sdk.AddManifests(t.Context(), p.Examples)
			check(t, err)
		}
		readme, err := os.ReadFile(filepath.Join(sdk.Dir, "README.md"))
		check(t, err)
		_, program, _ := bytes.Cut(readme, []byte("```go\n"))
		program, _, _ = bytes.Cut(program, []byte("\n```\n"))
		readmes[p.Name], err = sdk.Add(t.Context(), "readme", program, nil)
		check(t, err)
	}
	outcomes, err := batch.Run(t.Context())
	check(t, err)
	for name, m := range manifests {
		if _, err := m.Check(outcomes); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	for name, key := range readmes {
		if outcome := outcomes[key]; outcome.Error != "" || len(outcome.Resources) < 3 {
			t.Errorf("the README of %s registers %d resources: %s", name, len(outcome.Resources), outcome.Error)
		}
	}
}

func randomProject(t *testing.T, seed uint64) corpus.Project {
	p := corpus.Project{Name: fmt.Sprint("random", seed), CRDs: t.TempDir()}
	g, examples := newGenerator(seed), t.TempDir()
	for i, kind := range []string{"A", "AB", "ASpec", "AList", "AArgs", "AState"} {
		group := []string{"a.example.com", "a.example.org"}[i%3/2]
		spec := g.object(0)
		check(t, os.WriteFile(filepath.Join(p.CRDs, kind+".json"), marshal(t, definition(group, kind, spec)), 0o666))
		for n := range 6 {
			name := fmt.Sprint(kind, n)
			example := yamldoc.File{Name: filepath.Join(examples, name), Data: marshal(t, object{
				"apiVersion": group + "/v1", "kind": kind, "metadata": object{"name": name}, "spec": g.value(spec),
			})}
			check(t, os.WriteFile(example.Name, example.Data, 0o666))
			p.Examples = append(p.Examples, example)
		}
	}
	return p
}

func marshal(t *testing.T, value any) []byte {
	data, err := json.Marshal(value)
	check(t, err)
	return data
}
