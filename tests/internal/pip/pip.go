// Package pip generates Python SDKs, and runs them with the packages that are pinned in this folder.
package pip

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// Python is the interpreter that has the pinned packages. `make test` installs it.
func Python() string { return rig.Path(".tools/python/bin/python") }

// Command prepares the interpreter, which finds packages in the given folders too.
func Command(ctx context.Context, folders []string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, Python(), args...)
	path := strings.Join(folders, string(os.PathListSeparator))
	command.Env = append(os.Environ(), "PYTHONPATH="+path, "MYPYPATH="+path)
	return command
}

// Run returns all that the interpreter prints in dir.
func Run(dir string, folders []string, args ...string) (string, error) {
	command := Command(context.Background(), folders, args...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("python %q: %w\n%s", args, err, output)
	}
	return string(output), err
}

// Generate writes the Python project of cfg, which must have no other output.
func Generate(cfg *config.Config, dir string) (*model.Package, error) {
	cfg.Python.Out = dir
	result, err := gen.Generate(context.Background(), cfg, gen.Options{})
	if err != nil {
		return nil, err
	}
	return result.Package, nil
}
