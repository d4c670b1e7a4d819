package scenarios

import (
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/tests/internal/pip"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// pythonSDKs returns the folder that has a project for each sample and fixture, named like the folder of its configuration.
var pythonSDKs = sync.OnceValue(func() string {
	dir := filepath.Join(work, "python")
	for _, folder := range sdkFolders() {
		generatePython(must(rig.LoadConfig(folder)), filepath.Join(dir, filepath.Base(folder)))
	}
	return dir
})

// generatePython names the package after its folder, as testdata/driver.py expects.
func generatePython(cfg *config.Config, dir string) {
	cfg.Python.Package = "pulumi_" + strings.ReplaceAll(filepath.Base(dir), "-", "_")
	must(pip.Generate(cfg, dir))
}

func makePython(cfg *config.Config) string {
	dir := must(os.MkdirTemp(pythonSDKs(), "made-"))
	generatePython(cfg, dir)
	return filepath.Base(dir)
}

// runPython runs a program in Python.
func runPython(s *site, op operation, p program) rig.Result {
	return s.drive(pip.Command(s.stack.Context, nil, "testdata/driver.py", pythonSDKs(), rig.Path("examples/python/__main__.py")), op, p)
}
