// Package schema_test gives the Pulumi schema to Pulumi's own generators.
package schema_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/pkg/v3/codegen/python"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/tests/internal/corpus"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
	"github.com/crd2sdk/crd2sdk/tests/internal/stock"
)

// TestPythonCompiles does what `pulumi package gen-sdk --language python` does with the schema file.
func TestPythonCompiles(t *testing.T) {
	rig.Need(t, "python3")
	configs := []*config.Config{rig.Config(t, "crds/cert-manager"), rig.Config(t, "tests/internal/sdks/awkward")}
	if dir := os.Getenv("CORPUS"); dir != "" {
		projects, err := corpus.Projects(dir)
		must(t, err)
		for _, p := range projects {
			configs = append(configs, new(p.Config()))
		}
	}
	for _, cfg := range configs {
		t.Run(cfg.Name, func(t *testing.T) {
			pkg, bound, err := stock.Schema(t.Context(), *cfg, t.TempDir())
			must(t, err)
			files, err := python.GeneratePackage("oracle", bound, nil, nil)
			must(t, err)

			dir, resources := t.TempDir(), 0
			for name, data := range files {
				must(t, os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o700))
				must(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
				resources += strings.Count(string(data), "(pulumi.ComponentResource):")
			}
			if output, err := exec.CommandContext(t.Context(), "python3", "-m", "compileall", "-q", dir).CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
			want := min(1, len(pkg.Install.Extra))
			if pkg.Chart != nil {
				want++
			}
			for _, module := range pkg.Modules {
				want += 2 * len(module.Resources) // a kind and its Patch
			}
			if resources != want {
				t.Errorf("there are %d resource classes, want %d", resources, want)
			}
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
