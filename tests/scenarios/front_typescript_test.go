package scenarios

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/tests/internal/npm"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// buildDriver compiles testdata/driver.ts beside an SDK of each sample and fixture.
var buildDriver = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(work, "typescript")
	if err := npm.Prepare(dir); err != nil {
		return "", err
	}
	for _, folder := range sdkFolders() {
		cfg, err := rig.LoadConfig(folder)
		if err == nil {
			_, err = npm.Generate(cfg, filepath.Join(dir, "packages", filepath.Base(folder)))
		}
		if err != nil {
			return "", err
		}
	}
	err := errors.Join(os.WriteFile(filepath.Join(dir, "driver.ts"), must(os.ReadFile("testdata/driver.ts")), 0o600),
		os.WriteFile(filepath.Join(dir, "example.ts"), must(os.ReadFile(rig.Path("examples/typescript/index.ts"))), 0o600))
	return filepath.Join(dir, "built", "driver.js"), errors.Join(err, npm.Build(dir))
})

// makeTypeScript writes the SDK where it finds the pinned packages.
func makeTypeScript(cfg *config.Config) string {
	dir := must(os.MkdirTemp(filepath.Dir(must(buildDriver())), "made-"))
	must(npm.Generate(cfg, dir))
	return dir
}

// runTypeScript runs a program in Node.js.
func runTypeScript(s *site, op operation, p program) rig.Result {
	driver, err := buildDriver()
	if err != nil {
		return rig.Result{Err: err}
	}
	command := exec.CommandContext(s.stack.Context, "node", driver)
	command.Env = append(os.Environ(), "NODE_COMPILE_CACHE="+filepath.Join(work, "node-cache"))
	return s.drive(command, op, p)
}
