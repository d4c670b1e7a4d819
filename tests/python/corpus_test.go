package python

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/tests/internal/corpus"
	"github.com/crd2sdk/crd2sdk/tests/internal/pip"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
	"github.com/crd2sdk/crd2sdk/tests/internal/roundtrip"
)

var checkCorpus = flag.Bool("mypy", false, "also check the corpus's SDKs and programs with mypy, which takes minutes")

// record runs programs under mocks, each with its secrets, and returns the inputs that each registers.
func record(t *testing.T, dir string, packages []string, programs map[string]map[string]string) (registered map[string][]json.RawMessage) {
	t.Helper()
	request, err := json.Marshal(programs)
	must(t, err)
	file := filepath.Join(dir, "programs.json")
	must(t, os.WriteFile(file, request, 0o600))
	_, err = pip.Run(dir, packages, rig.Path("tests/python/testdata/record.py"), file)
	must(t, err)
	answer, err := os.ReadFile(file)
	must(t, err)
	must(t, json.Unmarshal(answer, &registered))
	return registered
}

// TestCorpus converts every project's examples and its chart's default values to programs, runs them, and compares what
// the examples register with their YAML.
func TestCorpus(t *testing.T) {
	rig.Need(t, pip.Python())
	projects, dir := corpus.All(t), t.TempDir()
	var packages, files []string
	programs, programOf := map[string]map[string]string{}, func(p corpus.Project, what string) string {
		return strings.NewReplacer("-", "_", ".", "_").Replace(p.Name) + "_" + what
	}
	add := func(name string, converted *gen.Converted, secrets map[string]string) {
		must(t, os.WriteFile(filepath.Join(dir, name+".py"), converted.Source, 0o600))
		programs[name], files = secrets, append(files, name+".py")
	}
	for _, p := range projects {
		cfg, sdk := new(p.Config()), filepath.Join(dir, "sdks", p.Name)
		_, err := pip.Generate(cfg, sdk)
		must(t, err)
		packages = append(packages, sdk)
		if len(p.Examples) > 0 {
			converted, err := roundtrip.Convert(t.Context(), cfg, "python", p.Examples)
			must(t, err)
			add(programOf(p, "examples"), converted, roundtrip.SecretConfig(converted, p.Examples))
		}
		if p.Chart != "" {
			converted, err := gen.ConvertValues(t.Context(), cfg, gen.Options{}, "python", filepath.Join(p.Chart, "values.yaml"))
			must(t, err)
			add(programOf(p, "values"), converted, nil)
		}
	}

	registered := record(t, dir, packages, programs)
	var exact, all int
	for _, p := range projects {
		matched, err := roundtrip.Match(p.Examples, registered[programOf(p, "examples")])
		if exact, all = exact+matched, all+len(p.Examples); err != nil {
			t.Error(err)
		}
	}
	t.Logf("%d projects run; %d of %d resources register exactly their YAML", len(projects), exact, all)
	if *checkCorpus {
		mypy(t, dir, packages, files...)
	}
}
