package typescript

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/tests/internal/npm"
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
	m.Run()
}

// sdkFolder returns a folder for SDKs, in which they find the pinned packages.
var sdkFolder = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(work, "sdks")
	return dir, npm.Prepare(dir)
})

const awkward = "tests/internal/sdks/awkward"

// pack returns the archive of an SDK, made as its README says.
func pack(folder string) (archive string, err error) {
	sdks, err := sdkFolder()
	if err != nil {
		return "", err
	}
	cfg, err := rig.LoadConfig(folder)
	if err != nil {
		return "", err
	}
	dir := filepath.Join(sdks, cfg.Name)
	pkg, err := npm.Generate(cfg, dir)
	if err != nil {
		return "", err
	}
	_, err = npm.Run(dir, "npm", "pack", "--offline")
	return filepath.Join(dir, cfg.Name+"-"+pkg.Version+".tgz"), err
}

// buildProject installs three packed SDKs in an empty project, and compiles the test programs there.
var buildProject = sync.OnceValues(func() (string, error) {
	folders := []string{"crds/orchard", "crds/cert-manager", awkward}
	packages := make([]string, len(folders))
	var packers errgroup.Group
	for i, folder := range folders {
		packers.Go(func() (err error) {
			packages[i], err = pack(folder)
			return err
		})
	}
	if err := packers.Wait(); err != nil {
		return "", err
	}
	// These come from folders, so that npm needs no registry.
	for _, name := range []string{"@pulumi/pulumi", "@pulumi/kubernetes", "@types/node", "js-yaml"} {
		packages = append(packages, npm.Module(name))
	}
	dir := filepath.Join(work, "project")
	if err := os.CopyFS(dir, os.DirFS("testdata/project")); err != nil {
		return "", err
	}
	if _, err := npm.Run(dir, "npm", append([]string{"install", "--offline", "--ignore-scripts", "--install-links=false"}, packages...)...); err != nil {
		return "", err
	}
	example, err := os.ReadFile(rig.Path("examples/typescript/index.ts"))
	if err != nil {
		return "", err
	}
	cfg, err := rig.LoadConfig(awkward)
	if err != nil {
		return "", err
	}
	converted, err := gen.Convert(context.Background(), cfg, gen.Options{}, "typescript", []string{"testdata/manifests.yaml"})
	if err != nil {
		return "", err
	}
	for name, source := range map[string][]byte{"example.ts": example, "converted.ts": converted.Source} {
		if err := os.WriteFile(filepath.Join(dir, name), source, 0o600); err != nil {
			return "", err
		}
	}
	_, err = npm.TSC(dir)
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
	for _, file := range []string{"resources.test.js", "component.test.js", "package.test.js", "modules.test.mjs"} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			output, err := npm.Run(project(t), "node", "--test-reporter=tap", file, rig.Path(""))
			if err != nil {
				t.Fatal(err)
			}
			if !strings.Contains(output, "\nok 1 ") {
				t.Errorf("no test ran:\n%s", output)
			}
		})
	}
}

// TestUsableStraightFromGenerate runs a program beside an SDK's folder, as Pulumi does: with no build and no install.
func TestUsableStraightFromGenerate(t *testing.T) {
	t.Parallel()
	rig.Need(t, "node", "npm")
	dir := t.TempDir()
	must(t, npm.Prepare(dir))
	_, err := npm.Generate(rig.Config(t, "crds/orchard"), filepath.Join(dir, "sdk"))
	must(t, err)
	output, err := npm.Run(dir, "node", "-e", `const sdk = require("./sdk"); console.log(sdk.v1.Tree.name, sdk.v1.TreeSpecSpecies.Pear, sdk.readiness.gate.name)`)
	if must(t, err); output != "Tree Pear gate\n" {
		t.Errorf("the program printed %q", output)
	}
}

func TestOlderModuleResolutionFindsEachGroup(t *testing.T) {
	t.Parallel()
	if _, err := npm.TSC(project(t), "--noEmit", "--strict", "--skipLibCheck", "--target", "es2020", "--module", "commonjs", "types.ts"); err != nil {
		t.Fatal(err)
	}
}
