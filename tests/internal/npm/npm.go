// Package npm builds TypeScript SDKs and programs against the packages that are pinned in this folder.
package npm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// Module returns the place of a pinned package, or of a file in one.
func Module(name string) string { return rig.Path("tests/internal/npm/node_modules/" + name) }

// Run returns all that a program prints.
func Run(dir, program string, args ...string) (string, error) {
	command := exec.CommandContext(context.Background(), program, args...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s %q: %w\n%s", program, args, err, output)
	}
	return string(output), err
}

// TSC runs the compiler in dir.
func TSC(dir string, args ...string) (string, error) { return Run(dir, Module(".bin/tsc"), args...) }

var install = sync.OnceValue(func() error {
	_, err := Run("", rig.Path("tests/internal/npm/install"))
	return err
})

// Prepare makes dir a folder in which code finds the pinned packages.
func Prepare(dir string) error {
	return errors.Join(install(), os.MkdirAll(dir, 0o700), os.Symlink(Module(""), filepath.Join(dir, "node_modules")))
}

// Generate writes the npm package of cfg, which must have no other output.
func Generate(cfg *config.Config, dir string) (*model.Package, error) {
	cfg.NodeJS.Out = dir
	result, err := gen.Generate(context.Background(), cfg, gen.Options{})
	if err != nil {
		return nil, err
	}
	return result.Package, nil
}

// Build compiles the programs in dir against the SDKs in dir/packages, which they import by their folders' names.
// The result is in dir/built. One compiler run reads Pulumi's types once for all.
func Build(dir string) error {
	sdks, err := os.ReadDir(filepath.Join(dir, "packages"))
	if err != nil {
		return err
	}
	paths := map[string][]string{}
	for _, sdk := range sdks {
		paths[sdk.Name()] = []string{"./packages/" + sdk.Name() + "/index"}
	}
	settings, err := json.Marshal(map[string]any{"compilerOptions": map[string]any{
		"strict": true, "skipLibCheck": true, "target": "ES2022", "lib": []string{"ES2022"}, "module": "node16", "outDir": "built", "rootDir": ".", "paths": paths,
	}})
	if err = errors.Join(err, os.WriteFile(filepath.Join(dir, "tsconfig.json"), settings, 0o600), os.RemoveAll(filepath.Join(dir, "built"))); err != nil {
		return err
	}
	if _, err := TSC(dir); err != nil {
		return err
	}
	// The compiler has written here those packages that were TypeScript sources, as the released ones are.
	packages := filepath.Join(dir, "built", "packages")
	for _, sdk := range sdks {
		if _, missing := os.Stat(filepath.Join(packages, sdk.Name())); missing != nil {
			err = errors.Join(err, os.CopyFS(filepath.Join(packages, sdk.Name()), os.DirFS(filepath.Join(dir, "packages", sdk.Name()))))
		}
	}
	return errors.Join(err, os.Rename(packages, filepath.Join(dir, "built", "node_modules")))
}
