// Package nodejs emits the Pulumi TypeScript SDK, an npm package. Start at [Emit].
//
// Pulumi's Node.js generator writes the types, and its files are shipped as it wrote them. The classes are overlays,
// written here around the runtime in templates/nodejs.
package nodejs

import (
	"cmp"
	"slices"
	"strings"

	generator "github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/pschema"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Options configure [Emit].
type Options struct {
	// Package is the npm package's name. It defaults to the SDK's.
	Package string
}

// Emit returns the files of the npm package for pkg.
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
	files := slices.Concat(types, runtime, indexFiles(pkg), projectFiles(pkg, name))
	declared := declaredSides(pkg)
	for _, module := range pkg.Modules {
		files = append(files, versionFile(module, declared))
	}
	files = append(files, componentFile(pkg, declared))
	slices.SortFunc(files, func(a, b fileset.File) int { return cmp.Compare(a.Path, b.Path) })
	return files, nil
}

func typeFiles(pkg *model.Package) ([]fileset.File, error) {
	bound, err := pschema.BindTypes(pkg, "../kubernetes")
	if err != nil {
		return nil, err
	}
	generated, err := generator.GeneratePackage("Pulumi's Node.js generator", bound, nil, nil, false, schema.NewCachedLoader(nil))
	if err != nil {
		return nil, err
	}
	var files []fileset.File
	for path, data := range generated {
		// The rest is the frame of a package that has a plugin and loads all its modules at once.
		if strings.HasPrefix(path, "types/") && path != "types/index.ts" {
			files = append(files, typeScriptFile("internal/"+path, data))
		}
	}
	return files, nil
}
