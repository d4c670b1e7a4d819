package nodejs

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/nodejs"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// work holds all that the tests build. It is outside the repository, so that no node_modules stands above it.
var work string

func TestMain(m *testing.M) {
	var err error
	if work, err = os.MkdirTemp("", "crd2sdk-nodejs-"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(work) }()
	rig.Main(m)
}

func module(name string) string { return rig.Path("tests/nodejs/node_modules/" + name) }

func run(dir, program string, args ...string) (string, error) {
	command := exec.CommandContext(context.Background(), program, args...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s %q: %w\n%s", program, args, err, output)
	}
	return string(output), err
}

func tsc(dir string, args ...string) (string, error) {
	return run(dir, module(".bin/tsc"), args...)
}

// sdkFolder returns the folder for SDKs, in which they find the pinned packages.
var sdkFolder = sync.OnceValues(func() (string, error) {
	if _, err := run(rig.Path("tests/nodejs"), rig.Path("tests/nodejs/install")); err != nil {
		return "", err
	}
	dir := filepath.Join(work, "sdks")
	if err := os.Mkdir(dir, 0o700); err != nil {
		return "", err
	}
	return dir, os.Symlink(module(""), filepath.Join(dir, "node_modules"))
})

// generate writes the npm package that cfg describes, and nothing else that it names.
func generate(cfg *config.Config, dir string) (*model.Package, error) {
	cfg.NodeJS.Out = dir
	sdk, err := gen.Load(context.Background(), cfg, gen.Options{})
	if err != nil {
		return nil, err
	}
	files, err := nodejs.Emit(sdk.Package, nodejs.Options{})
	if err != nil {
		return nil, err
	}
	_, err = fileset.Write([]fileset.Set{{Dir: dir, Files: files}})
	return sdk.Package, err
}

func awkwardConfig() *config.Config {
	return &config.Config{Name: "awkward", CRDs: []string{rig.Path("tests/nodejs/testdata/awkward.yaml")}}
}

// pack returns the archive of an SDK, made as its README says.
func pack(name string) (archive string, err error) {
	sdks, err := sdkFolder()
	if err != nil {
		return "", err
	}
	cfg := awkwardConfig()
	if name != cfg.Name {
		if cfg, err = config.Load(rig.Path("crds/" + name + "/" + config.FileName)); err != nil {
			return "", err
		}
	}
	dir := filepath.Join(sdks, name)
	pkg, err := generate(cfg, dir)
	if err != nil {
		return "", err
	}
	_, err = run(dir, "npm", "pack", "--offline")
	return filepath.Join(dir, name+"-"+pkg.Version+".tgz"), err
}

// buildProject installs three packed SDKs in an empty project, and compiles the test programs there.
var buildProject = sync.OnceValues(func() (string, error) {
	names := []string{"orchard", "cert-manager", "awkward"}
	packages := make([]string, len(names))
	var packers errgroup.Group
	for i, name := range names {
		packers.Go(func() (err error) {
			packages[i], err = pack(name)
			return err
		})
	}
	if err := packers.Wait(); err != nil {
		return "", err
	}
	// These come from folders, so that npm needs no registry.
	for _, name := range []string{"@pulumi/pulumi", "@pulumi/kubernetes", "@types/node", "js-yaml", "semver"} {
		packages = append(packages, module(name))
	}
	dir := filepath.Join(work, "project")
	if err := os.CopyFS(dir, os.DirFS("testdata/project")); err != nil {
		return "", err
	}
	if _, err := run(dir, "npm", append([]string{"install", "--offline", "--ignore-scripts", "--install-links=false"}, packages...)...); err != nil {
		return "", err
	}
	example, err := os.ReadFile(rig.Path("examples/typescript/index.ts"))
	if err != nil {
		return "", err
	}
	converted, err := gen.Convert(context.Background(), awkwardConfig(), gen.Options{}, "typescript", []string{"testdata/manifests.yaml"})
	if err != nil {
		return "", err
	}
	for name, source := range map[string][]byte{"example.ts": example, "converted.ts": converted.Source} {
		if err := os.WriteFile(filepath.Join(dir, name), source, 0o600); err != nil {
			return "", err
		}
	}
	_, err = tsc(dir)
	return dir, err
})

func project(t *testing.T) string {
	t.Helper()
	rig.Need(t, "node", "npm")
	dir, err := buildProject()
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// TestPrograms runs the tests that are written in TypeScript. That they compile is the test of types.ts.
func TestPrograms(t *testing.T) {
	t.Parallel()
	for _, file := range []string{"resources.test.js", "component.test.js", "rules.test.js", "package.test.js", "modules.test.mjs"} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			output, err := run(project(t), "node", "--test-reporter=tap", file, rig.Path(""))
			if err != nil {
				t.Fatal(err)
			}
			if !strings.Contains(output, "\nok 1 ") {
				t.Errorf("no test ran:\n%s", output)
			}
		})
	}
}

func TestOlderModuleResolutionFindsEachGroup(t *testing.T) {
	t.Parallel()
	if _, err := tsc(project(t), "--noEmit", "--strict", "--skipLibCheck", "--target", "es2020", "--module", "commonjs", "types.ts"); err != nil {
		t.Fatal(err)
	}
}
