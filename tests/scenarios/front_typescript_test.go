package scenarios

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/crd2sdk/crd2sdk/tests/internal/npm"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// buildDriver compiles testdata/driver.ts beside an SDK of each sample and fixture.
var buildDriver = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(work, "typescript")
	if err := npm.Prepare(dir); err != nil {
		return "", err
	}
	fixtures, _ := filepath.Glob("../internal/sdks/*/crd2sdk.yaml")
	folders := []string{"crds/orchard", "crds/cert-manager"}
	for _, fixture := range fixtures {
		folders = append(folders, filepath.Join("tests/scenarios", filepath.Dir(fixture)))
	}
	for _, folder := range folders {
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

// runTypeScript runs a program in Node.js.
func runTypeScript(s *site, op operation, p program) rig.Result {
	driver, err := buildDriver()
	if err != nil {
		return rig.Result{Err: err}
	}
	folder := s.TempDir()
	request, changes := filepath.Join(folder, "request.json"), filepath.Join(folder, "changes.json")
	check(os.WriteFile(request, must(json.Marshal(object{
		"stackName": s.stack.Auto.Name(), "workDir": s.stack.Auto.Workspace().WorkDir(), "operation": op, "program": p, "changesFile": changes,
		"parallel": s.stack.Parallel, "continueOnError": s.stack.ContinueOnError, "refresh": s.stack.RefreshFirst,
	})), 0o600))

	command := exec.CommandContext(s.stack.Context, "node", driver, request)
	command.Env = append(os.Environ(), s.cluster.Env()...)
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	result := s.stack.Drive(command)
	if counts, err := os.ReadFile(changes); err == nil {
		check(json.Unmarshal(counts, &result.Changes))
	}
	return result
}
