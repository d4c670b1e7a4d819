// Package python installs, checks and runs the Python SDKs under Pulumi's mocks.
package python

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/tests/internal/pip"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// mypy checks files strictly. All calls share a cache, because reading Pulumi's packages is most of the work.
func mypy(t *testing.T, dir string, packages []string, files ...string) {
	t.Helper()
	_, err := pip.Run(dir, packages, append([]string{"-m", "mypy", "--strict", "--cache-dir", rig.Path(".tools/mypy-cache-tests"), "--follow-imports=silent"}, files...)...)
	must(t, err)
}

// TestProject installs three SDKs as their READMEs say, and runs the tests that are written in Python.
func TestProject(t *testing.T) {
	rig.Need(t, pip.Python())
	dir, site := t.TempDir(), t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata")))
	install := []string{"-m", "pip", "install", "--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--target", site}
	for _, folder := range []string{"crds/orchard", "crds/cert-manager", "tests/internal/sdks/awkward"} {
		sdk := filepath.Join(t.TempDir(), "sdk")
		_, err := pip.Generate(rig.Config(t, folder), sdk)
		must(t, err)
		install = append(install, sdk)
	}
	_, err := pip.Run(dir, nil, install...)
	must(t, err)

	converted, err := gen.Convert(t.Context(), rig.Config(t, "tests/internal/sdks/awkward"), gen.Options{}, "python", []string{"../typescript/testdata/manifests.yaml"})
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "converted.py"), converted.Source, 0o600))

	t.Run("run", func(t *testing.T) {
		output, err := pip.Run(dir, []string{site}, "resources_test.py", rig.Path("tests/typescript/testdata/manifests.yaml"))
		if must(t, err); !strings.Contains(output, "\nOK") || strings.Contains(output, "Ran 0 ") {
			t.Errorf("no test ran:\n%s", output)
		}
	})
	// Each mistake there has a "type: ignore", which is an error where mypy finds nothing.
	t.Run("types", func(t *testing.T) {
		mypy(t, dir, []string{site}, "typed.py", "converted.py", rig.Path("examples/python/__main__.py"))
	})
}

const valuesProgram = `import pulumi_sample as sample

sample.Sample("a", config={"level": "debug", "other": 1})
sample.Sample("a", login={"usre": "a"})  # type: ignore[arg-type]
`

// TestLegalValuesFit checks and runs the converted values of a golden case, beside mistakes that must still be refused.
func TestLegalValuesFit(t *testing.T) {
	rig.Need(t, pip.Python())
	archive, err := txtar.ParseFile(rig.Path("gen/testdata/golden/chart-values.txtar"))
	must(t, err)
	files, err := txtar.FS(archive)
	must(t, err)
	dir := t.TempDir()
	must(t, os.CopyFS(dir, files))
	cfg, err := config.Load(filepath.Join(dir, config.FileName))
	must(t, err)
	cfg.Go, cfg.Terraform = config.Go{}, config.Output{}
	sdk := filepath.Join(dir, "sdk")
	_, err = pip.Generate(cfg, sdk)
	must(t, err)
	converted, err := gen.ConvertValues(t.Context(), cfg, gen.Options{}, "python", filepath.Join(dir, "mine.yaml"))
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "values.py"), converted.Source, 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "mistakes.py"), []byte(valuesProgram), 0o600))
	mypy(t, dir, []string{sdk}, "values.py", "mistakes.py")
	if registered := record(t, dir, []string{sdk}, map[string]map[string]string{"values": nil}); len(registered["values"]) != 1 {
		t.Errorf("the program registered %s", registered)
	}
}
