// Package python emits the Pulumi Python SDK, a package that pip installs. Start at [Emit].
//
// Pulumi's Python generator writes the types, under _types. Loading them is most of what an SDK would cost to import, so
// they load only when a program names one. The classes are written here, around the client in templates/python, which
// encodes dicts from a small table (shapes.go).
package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/pschema"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Options configure [Emit].
type Options struct {
	// Package is the name that programs import.
	Package string
	// Example is the first program of the README.
	Example []byte
}

// PackageName returns the name by which programs import the SDK.
func PackageName(pkg *model.Package, options Options) string {
	return cmp.Or(options.Package, "pulumi_"+strings.NewReplacer("-", "_", ".", "_").Replace(strings.ToLower(pkg.Name)))
}

// Emit returns the files of the project for pkg.
func Emit(pkg *model.Package, options Options) ([]fileset.File, error) {
	name := PackageName(pkg, options)
	types, err := typeFiles(pkg)
	if err != nil {
		return nil, err
	}
	runtime, err := runtimeFiles(pkg, name)
	if err != nil {
		return nil, err
	}
	declared := pschema.SidesOf(pkg)
	files := slices.Concat(types, runtime, shapeFiles(pkg), rootFiles(pkg, declared))
	for _, module := range pkg.Modules {
		files = append(files, versionFiles(module, declared)...)
	}
	for i := range files {
		files[i].Path = path.Join(name, files[i].Path)
	}
	project, err := projectFiles(pkg, name, options.Example)
	files = append(files, project...)
	slices.SortFunc(files, func(a, b fileset.File) int { return cmp.Compare(a.Path, b.Path) })
	return files, err
}
