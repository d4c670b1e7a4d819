// Package golang writes the Pulumi Go SDK. Start at [Emit].
//
// An SDK is a few declarations repeated thousands of times, and gofmt would take most of a run. So each is built
// with jennifer and formatted once, as a stencil, and then stamped with each type's names.
package golang

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/crd2sdk/crd2sdk/gen/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Options says where the SDK lives.
type Options struct {
	// ImportPath is that of the SDK's root package.
	ImportPath string
	// OwnModule adds a go.mod.
	OwnModule bool
}

// Import returns the import path of a module of the SDK, or of a core one.
func (o Options) Import(m *model.Module) string {
	if m.Core {
		return corePrefix + m.Path
	}
	return path.Join(o.ImportPath, m.Path)
}

// Emit returns the files of the SDK.
func Emit(pkg *model.Package, options Options) ([]fileset.File, error) {
	files, err := fixedFiles(pkg, options)
	if err != nil {
		return nil, err
	}
	jobs := rootJobs(pkg)
	for _, m := range pkg.Modules {
		jobs = append(jobs, moduleJobs(m)...)
	}
	if pkg.Refs != nil {
		jobs = append(jobs, job{pkg.Refs, "refs", func(f *file) {
			f.packageDoc = "Package refs holds the shapes by which one resource refers to another. A resource's Ref method returns one."
			f.declarations(pkg.Refs.Shapes, nil)
			f.plainCollections(pkg.Refs, nil)
		}})
	}

	written := make([]fileset.File, len(jobs))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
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

// job writes one Go file.
type job struct {
	module *model.Module
	name   string
	write  func(*file)
}

// moduleJobs gives each kind a file, with the types that its paths name.
func moduleJobs(m *model.Module) []job {
	paths, shapes := map[string][]model.Path{}, map[string][]*model.Shape{}
	kindOf := func(p model.Path) string { return p.Text[:strings.IndexAny(p.Text, ".[")] }
	for _, p := range m.Paths {
		paths[kindOf(p)] = append(paths[kindOf(p)], p)
	}
	for _, shape := range m.Shapes {
		shapes[kindOf(shape.Uses[0])] = append(shapes[kindOf(shape.Uses[0])], shape)
	}
	jobs := []job{{m, "doc", func(f *file) {
		f.packageDoc = fmt.Sprintf("Package %s holds the resources of %s/%s.", m.Name, m.Group, m.Version)
		var roots []*model.Type
		for _, r := range m.Resources {
			roots = append(roots, r.Type)
		}
		f.plainCollections(m, roots)
	}}}
	taken := map[string]bool{"doc": true}
	declared := declaredNames(m)
	for _, r := range m.Resources {
		name := strings.ToLower(r.Name)
		for n := 2; taken[name]; n++ {
			name = strings.ToLower(r.Name) + strconv.Itoa(n)
		}
		taken[name] = true
		aliases := declared.claim(paths[r.CRD.Kind])
		jobs = append(jobs, job{m, name, func(f *file) {
			f.resource(r)
			f.declarations(shapes[r.CRD.Kind], aliases)
		}})
	}
	return jobs
}

// shapesPerFile splits a large chart's types, so that all cores write them and editors can open them.
const shapesPerFile = 100

func rootJobs(pkg *model.Package) []job {
	jobs := []job{{pkg.Root, "sdk", func(f *file) { f.root(pkg) }}}
	if pkg.Chart == nil {
		return jobs
	}
	for i, shapes := range slices.Collect(slices.Chunk(pkg.Root.Shapes, shapesPerFile)) {
		jobs = append(jobs, job{pkg.Root, "types" + strconv.Itoa(i+1), func(f *file) { f.declarations(shapes, nil) }})
	}
	return append(jobs, job{pkg.Root, "aliases", func(f *file) {
		f.declarations(nil, declaredNames(pkg.Root).claim(pkg.Root.Paths))
		f.plainCollections(pkg.Root, []*model.Type{pkg.Chart.Values})
	}})
}

// fixedFiles returns all that is not made from stencils.
func fixedFiles(pkg *model.Package, options Options) ([]fileset.File, error) {
	files, err := runtimeFiles(options)
	for _, name := range slices.Sorted(maps.Keys(pkg.Assets)) {
		files = append(files, fileset.File{Path: path.Join(assetsFolder, name), Data: pkg.Assets[name]})
	}
	if options.OwnModule {
		files = append(files, fileset.File{Path: "go.mod", Data: goMod(options.ImportPath), Seed: true})
	}
	return files, err
}

func header() *bytes.Buffer { return bytes.NewBufferString("// " + fileset.Marker + "\n\n") }
