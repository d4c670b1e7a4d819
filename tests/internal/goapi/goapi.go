// Package goapi compares the APIs of generated Go SDKs with golang.org/x/exp/apidiff.
package goapi

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"
)

// Module is the path that an SDK must be generated with.
const Module = "example.com/sdk"

const pulumiPath = "github.com/pulumi/pulumi/sdk/v3/go/pulumi"

// dependencies are the packages that an SDK's declarations use, from the compiler's export data.
var dependencies = sync.OnceValues(func() (map[string]*types.Package, error) {
	patterns := []string{"context", "embed", "reflect", "time", pulumiPath}
	for _, module := range []string{"core/v1", "meta/v1", "apps/v1", "networking/v1", "autoscaling/v2", "policy/v1", "rbac/v1"} {
		patterns = append(patterns, "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/"+module)
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, patterns...)
	byPath := map[string]*types.Package{}
	for _, p := range loaded {
		for _, problem := range p.Errors {
			err = errors.Join(err, problem)
		}
		byPath[p.PkgPath] = p.Types
	}
	return byPath, err
})

// sdkImporter checks the declarations of a generated SDK in memory, which takes far less than compiling it.
type sdkImporter struct {
	positions *token.FileSet
	sources   map[string][]*ast.File
	checked   map[string]*types.Package
}

func (im *sdkImporter) Import(importPath string) (p *types.Package, err error) {
	if p = im.checked[importPath]; p != nil {
		return p, nil
	}
	// A package with no sources is one that only function bodies use.
	checker := types.Config{Importer: im, IgnoreFuncBodies: true}
	if p, err = checker.Check(importPath, im.positions, im.sources[importPath], nil); len(im.sources[importPath]) == 0 {
		p.SetName(path.Base(importPath))
	}
	im.checked[importPath] = p
	return p, err
}

// Load returns the public packages of the SDK in dir.
func Load(t *testing.T, dir string) *apidiff.Module {
	t.Helper()
	known, err := dependencies()
	if err != nil {
		t.Fatal(err)
	}
	im := &sdkImporter{token.NewFileSet(), map[string][]*ast.File{}, maps.Clone(known)}
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if name == "internal" {
			return fs.SkipDir
		} else if err != nil || path.Ext(name) != ".go" {
			return err
		}
		parsed, err := parser.ParseFile(im.positions, filepath.Join(dir, name), nil, parser.SkipObjectResolution)
		importPath := path.Join(Module, path.Dir(name))
		im.sources[importPath] = append(im.sources[importPath], parsed)
		return err
	})
	if err != nil || len(im.sources) == 0 {
		t.Fatalf("no SDK in %s: %v", dir, err)
	}
	// Package readiness has one variable whose type it takes from the runtime.
	wire := types.NewPackage(Module+"/internal/wire", "wire")
	wire.Scope().Insert(types.NewVar(token.NoPos, wire, "Null", known[pulumiPath].Scope().Lookup("Input").Type()))
	wire.MarkComplete()
	im.checked[wire.Path()] = wire

	module := &apidiff.Module{Path: Module}
	for _, importPath := range slices.Sorted(maps.Keys(im.sources)) {
		p, err := im.Import(importPath)
		if err != nil {
			t.Fatal(err)
		}
		module.Packages = append(module.Packages, p)
	}
	return module
}

// Incompatible returns what apidiff holds against the new SDK, by the path of each package below the SDK's root.
// The message for a package that is gone is empty.
func Incompatible(before, after *apidiff.Module) map[string][]string {
	found := map[string][]string{}
	for _, old := range before.Packages {
		folder := strings.TrimPrefix(strings.TrimPrefix(old.Path(), Module), "/")
		i := slices.IndexFunc(after.Packages, func(p *types.Package) bool { return p.Path() == old.Path() })
		if i < 0 {
			found[folder] = []string{""}
			continue
		}
		for _, change := range apidiff.Changes(old, after.Packages[i]).Changes {
			if !change.Compatible {
				found[folder] = append(found[folder], change.Message)
			}
		}
	}
	return found
}
