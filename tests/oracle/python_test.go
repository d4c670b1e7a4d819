package oracle

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/pschema"
	"github.com/crd2sdk/crd2sdk/tests/corpus"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// TestPythonCompiles does what `pulumi package gen-sdk --language python` does with the schema file.
func TestPythonCompiles(t *testing.T) {
	rig.Need(t, "python3")
	configs := []*config.Config{load(t, "cert-manager"), {Name: "awkward", CRDs: []string{rig.Path("tests/nodejs/testdata/awkward.yaml")}}}
	if dir := os.Getenv("CORPUS"); dir != "" {
		projects, err := corpus.Projects(dir)
		must(t, err)
		for _, p := range projects {
			configs = append(configs, new(p.Config()))
		}
	}
	for _, cfg := range configs {
		t.Run(cfg.Name, func(t *testing.T) {
			sdk, err := gen.Load(t.Context(), cfg, gen.Options{})
			must(t, err)
			written, err := pschema.Emit(sdk.Package)
			must(t, err)
			var spec schema.PackageSpec
			must(t, json.Unmarshal(written[0].Data, &spec))
			bound, err := pschema.Bind(spec)
			must(t, err)
			files, err := python.GeneratePackage("oracle", bound, nil, nil)
			must(t, err)

			dir, resources := t.TempDir(), 0
			for name, data := range files {
				must(t, os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o700))
				must(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
				resources += strings.Count(string(data), "(pulumi.CustomResource):")
				if strings.Contains(string(data), "(pulumi.ProviderResource)") || strings.Contains(string(data), "(pulumi.ComponentResource)") {
					t.Errorf("%s has a class that needs a plugin of its own", name)
				}
			}
			if output, err := exec.CommandContext(t.Context(), "python3", "-m", "compileall", "-q", dir).CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
			want := 0
			for _, module := range sdk.Package.Modules {
				want += len(module.Resources)
			}
			if resources != want {
				t.Errorf("there are %d resource classes, want %d", resources, want)
			}
		})
	}
}
