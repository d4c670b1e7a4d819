// Package golang writes the Pulumi Go SDK. Start at [Emit].
//
// An SDK is a few declarations repeated thousands of times, and gofmt would take most of a run. So each is built
// with jennifer and formatted once, as a stencil, and then stamped with each type's names.
package golang

import (
	"bytes"
	"maps"
	"path"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Emit returns the files of the SDK.
func Emit(pkg *model.Package, options Options) ([]fileset.File, error) {
	files, err := fixedFiles(pkg, options)
	if err != nil {
		return nil, err
	}
	jobs := layOut(pkg)
	written := make([]fileset.File, len(jobs))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	if len(pkg.Install.Definitions) > 0 {
		workers.Go(func() error {
			outlines, err := outlinesFile(pkg.Install)
			files = append(files, outlines)
			return err
		})
	}
	for i, j := range jobs {
		workers.Go(func() error {
			f := newFile(options, j.module)
			j.write(f)
			written[i] = fileset.File{Path: path.Join(j.module.Path, j.name+".go"), Data: f.bytes()}
			return f.err
		})
	}
	err = workers.Wait()
	return append(files, written...), err
}

// fixedFiles returns all that is not made from stencils.
func fixedFiles(pkg *model.Package, options Options) ([]fileset.File, error) {
	files, err := runtimeFiles(pkg, options)
	for _, name := range slices.Sorted(maps.Keys(pkg.Assets)) {
		files = append(files, fileset.File{Path: path.Join(assetsFolder, name), Data: pkg.Assets[name]})
	}
	if options.OwnModule {
		files = append(files, fileset.File{Path: "go.mod", Data: goMod(options.ImportPath), Seed: true})
	}
	return files, err
}

func header() *bytes.Buffer { return bytes.NewBufferString("// " + fileset.Marker + "\n\n") }
