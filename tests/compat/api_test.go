// Package compat_test holds `crd2sdk diff` against golang.org/x/exp/apidiff, run on the two generated Go SDKs.
package compat_test

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"

	"github.com/crd2sdk/crd2sdk/gen/internal/core"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/golang"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

const sdkPath = "example.com/sdk"

// dependencies are the packages that an SDK's declarations use, from the compiler's export data.
var dependencies = sync.OnceValues(func() (map[string]*types.Package, error) {
	patterns := []string{"context", "embed", "reflect", "github.com/pulumi/pulumi/sdk/v3/go/pulumi"}
	for _, module := range []string{"core/v1", "meta/v1", "apps/v1", "networking/v1", "autoscaling/v2", "policy/v1", "rbac/v1"} {
		patterns = append(patterns, core.ImportPrefix+module)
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

// goAPI generates the Go SDK and returns its packages, less the fixed ones.
func goAPI(t *testing.T, pkg *model.Package) *apidiff.Module {
	t.Helper()
	known, err := dependencies()
	if err != nil {
		t.Fatal(err)
	}
	files, err := golang.Emit(pkg, golang.Options{ImportPath: sdkPath})
	if err != nil {
		t.Fatal(err)
	}
	im := &sdkImporter{token.NewFileSet(), map[string][]*ast.File{}, maps.Clone(known)}
	for _, file := range files {
		if folder, _, _ := strings.Cut(file.Path, "/"); path.Ext(file.Path) != ".go" || folder == "internal" || folder == "readiness" {
			continue
		}
		parsed, err := parser.ParseFile(im.positions, file.Path, file.Data, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		importPath := path.Join(sdkPath, path.Dir(file.Path))
		im.sources[importPath] = append(im.sources[importPath], parsed)
	}
	module := &apidiff.Module{Path: sdkPath}
	for _, importPath := range slices.Sorted(maps.Keys(im.sources)) {
		p, err := im.Import(importPath)
		if err != nil {
			t.Fatal(err)
		}
		module.Packages = append(module.Packages, p)
	}
	return module
}

// incompatible returns what apidiff holds against the new SDK, by the path of each package below the SDK's root.
// The message for a package that is gone is empty.
func incompatible(before, after *apidiff.Module) map[string][]string {
	found := map[string][]string{}
	for _, old := range before.Packages {
		folder := strings.TrimPrefix(strings.TrimPrefix(old.Path(), sdkPath), "/")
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
