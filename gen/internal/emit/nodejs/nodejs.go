// Package nodejs emits the Pulumi TypeScript SDK, an npm package. Start at [Emit].
//
// Pulumi's Node.js generator writes the types, and its files are shipped as it wrote them. The classes are
// written here, around the client in templates/nodejs.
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
	// Example is the first program of the README.
	Example []byte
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
	files := slices.Concat(types, runtime, indexFiles(pkg), projectFiles(pkg, name, options.Example))
	declared := pschema.SidesOf(pkg)
	for _, module := range pkg.Modules {
		files = append(files, versionFiles(module, declared)...)
	}
	files = append(files, componentFiles(pkg, declared)...)
	slices.SortFunc(files, func(a, b fileset.File) int { return cmp.Compare(a.Path, b.Path) })
	return files, nil
}

func typeFiles(pkg *model.Package) ([]fileset.File, error) {
	bound, err := pschema.BindTypeScript(pkg, "../kubernetes")
	if err != nil {
		return nil, err
	}
	generated, err := generator.GeneratePackage("Pulumi's Node.js generator", bound, nil, nil, false, schema.NewCachedLoader(nil))
	if err != nil {
		return nil, err
	}
	enums := map[string]map[string][]string{}
	for _, t := range bound.Types {
		if enum, ok := t.(*schema.EnumType); ok {
			parts := strings.Split(enum.Token, ":")
			if enums[parts[1]] == nil {
				enums[parts[1]] = map[string][]string{}
			}
			for _, member := range enum.Elements {
				enums[parts[1]][parts[2]] = append(enums[parts[1]][parts[2]], string(toJSON(member.Value)))
			}
		}
	}
	// These two hold types alone. The rest needs compiling, or is the frame of a package that loads all its modules at once.
	return []fileset.File{
		markedFile("internal/types/input.d.ts", generated["types/input.ts"]),
		markedFile("internal/types/output.d.ts", generated["types/output.ts"]),
		markedFile("internal/types/enums.d.ts", enumTypes(enums)),
	}, nil
}
