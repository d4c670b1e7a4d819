package typescript

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/tests/internal/corpus"
	"github.com/crd2sdk/crd2sdk/tests/internal/npm"
	"github.com/crd2sdk/crd2sdk/tests/internal/roundtrip"
)

// TestCorpus compiles every project's SDK, with its examples and its chart's default values converted to programs,
// and compares what the examples register with their YAML.
func TestCorpus(t *testing.T) {
	projects, dir := corpus.All(t), t.TempDir()
	must(t, npm.Prepare(dir))
	write := func(name string, data []byte, err error) {
		t.Helper()
		must(t, err)
		must(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}

	secrets := map[string]map[string]string{}
	for _, p := range projects {
		cfg := new(p.Config())
		_, err := npm.Generate(cfg, filepath.Join(dir, "packages", p.Name))
		must(t, err)
		if len(p.Examples) > 0 {
			converted, err := roundtrip.Convert(t.Context(), cfg, "typescript", p.Examples)
			must(t, err)
			write(p.Name+"-examples.ts", converted.Source, nil)
			secrets[p.Name+"-examples"] = roundtrip.SecretConfig(converted, p.Examples)
		}
		if p.Chart != "" {
			converted, err := gen.ConvertValues(t.Context(), cfg, gen.Options{}, "typescript", filepath.Join(p.Chart, "values.yaml"))
			must(t, err)
			write(p.Name+"-values.ts", converted.Source, nil)
		}
	}
	for _, name := range []string{"mocks.ts", "record.ts"} {
		source, err := os.ReadFile("testdata/project/" + name)
		write(name, source, err)
	}
	programs, err := json.Marshal(secrets)
	write("programs.json", programs, err)

	must(t, npm.Build(dir))
	output, err := npm.Run(dir, "node", "built/record.js", filepath.Join(dir, "programs.json"))
	must(t, err)
	var registered map[string][]json.RawMessage
	must(t, json.Unmarshal([]byte(output), &registered))
	var exact, all int
	for _, p := range projects {
		matched, err := roundtrip.Match(p.Examples, registered[p.Name+"-examples"])
		if exact, all = exact+matched, all+len(p.Examples); err != nil {
			t.Error(err)
		}
	}
	t.Logf("%d projects compile; %d of %d resources register exactly their YAML", len(projects), exact, all)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
