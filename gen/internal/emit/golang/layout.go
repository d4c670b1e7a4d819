package golang

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/module"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// job writes one Go file.
type job struct {
	module *model.Module
	// name lacks ".go".
	name  string
	write func(*file)
}

// folder collects the files of one package.
type folder struct {
	module *model.Module
	jobs   []job
	// declared holds the type names that earlier files have.
	declared nameSet
}

// layOut says which declarations go in which file.
func layOut(pkg *model.Package) []job {
	jobs := rootFolder(pkg).jobs
	for _, m := range pkg.Modules {
		jobs = append(jobs, versionFolder(m).jobs...)
	}
	if pkg.Refs != nil {
		refs := newFolder(pkg.Refs, "holds the shapes by which one resource refers to another. A resource's Ref method returns one.", nil)
		refs.add("refs", func(f *file) { f.declarations(pkg.Refs.Shapes, nil) })
		jobs = append(jobs, refs.jobs...)
	}
	return jobs
}

// newFolder starts a package with its documentation. roots are its objects that have no shape.
func newFolder(m *model.Module, doc string, roots []*model.Type) *folder {
	d := &folder{module: m, declared: declaredNames(m)}
	d.add("doc", func(f *file) { f.packageDoc = "Package " + m.Name + " " + doc })
	if collections := deepCollections(m, roots); len(collections) > 0 {
		d.add("collections", func(f *file) {
			for _, t := range collections {
				f.collection(t)
			}
		})
	}
	return d
}

// add gives a file the wanted name, with a number if that is taken or is a device on Windows.
func (d *folder) add(wanted string, write func(*file)) {
	name := wanted
	for n := 2; module.CheckFilePath(name) != nil || slices.ContainsFunc(d.jobs, func(j job) bool { return j.name == name }); n++ {
		name = wanted + "_" + strconv.Itoa(n)
	}
	d.jobs = append(d.jobs, job{d.module, name, write})
}

// contents are the types of some paths of a module.
type contents struct {
	shapes []*model.Shape
	paths  []model.Path
}

// contentsBy splits a module's types by what their paths start with.
func contentsBy[Key comparable](m *model.Module, key func(model.Path) Key) map[Key]contents {
	all := map[Key]contents{}
	for _, p := range m.Paths {
		c := all[key(p)]
		all[key(p)] = contents{c.shapes, append(c.paths, p)}
	}
	for _, shape := range m.Shapes {
		c := all[key(shape.Uses[0])]
		all[key(shape.Uses[0])] = contents{append(c.shapes, shape), c.paths}
	}
	return all
}

// versionFolder gives each kind a file, with the types that its paths name.
func versionFolder(m *model.Module) *folder {
	var roots []*model.Type
	for _, r := range m.Resources {
		roots = append(roots, r.Type)
	}
	d := newFolder(m, "holds the resources of "+m.Group+"/"+m.Version+".", roots)
	byKind := contentsBy(m, func(p model.Path) *model.Resource { return p.Resource })
	for _, r := range m.Resources {
		aliases := d.declared.claim(byKind[r].paths)
		d.add(fileWord(r.Name), func(f *file) {
			f.resource(r)
			f.declarations(byKind[r].shapes, aliases)
		})
	}
	return d
}

// rootFolder gives each component a file, and each top-level value that has types: webhook_values.go.
func rootFolder(pkg *model.Package) *folder {
	chart := pkg.Chart
	var roots []*model.Type
	if chart != nil {
		roots = append(roots, chart.Values)
	}
	d := newFolder(pkg.Root, "installs "+pkg.Name+" with Pulumi. The packages below it hold the resources of each API group and version.", roots)
	d.add("sdk", func(f *file) { sdkStencil.stamp(f, struct{ Version string }{strconv.Quote(pkg.Version)}) })
	if len(pkg.Install.Extra) > 0 {
		d.add("crds", func(f *file) { crdsStencil.stamp(f, named{"CRDs"}) })
	}
	if chart == nil {
		return d
	}
	d.add("chart", func(f *file) { f.component(chart) })
	byValue := contentsBy(pkg.Root, func(p model.Path) *model.Field { return p.Top })
	names := map[*model.Field]string{chart.HelmOptions: "helm_options", chart.Status: "helm_status"}
	for _, top := range append(slices.Clip(chart.Inputs), chart.Status) {
		if c, hasTypes := byValue[top]; hasTypes {
			aliases := d.declared.claim(c.paths)
			d.add(cmp.Or(names[top], fileWord(top.GoName)+"_values"), func(f *file) { f.declarations(c.shapes, aliases) })
		}
	}
	return d
}

// fileWord makes an identifier into part of a file's name. It has no underscore, after which Go would look for
// "test" or the name of a platform.
func fileWord(identifier string) string {
	const longest = 100
	word := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return -1
	}, strings.ToLower(identifier))
	return cmp.Or(word[:min(len(word), longest)], "x")
}
