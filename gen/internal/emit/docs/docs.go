// Package docs writes a Markdown reference of an SDK: an index, a page for the chart's values, and one for each version
// of each kind. The pages link to one another by relative paths, so they suit any site generator. Start at [Emit].
package docs

import (
	"path"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/golang"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/nodejs"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/prose"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/python"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Options name the languages to give examples in. One that is nil is left out.
type Options struct {
	Go        *golang.Options
	NodeJS    *nodejs.Options
	Python    *python.Options
	Terraform bool
}

const (
	indexPage  = "README.md"
	valuesPage = "values.md"
)

// Emit returns the pages for pkg.
func Emit(pkg *model.Package, options Options) ([]fileset.File, error) {
	writers := []func() (fileset.File, error){func() (fileset.File, error) { return index(pkg, options), nil }}
	if pkg.Chart != nil {
		writers = append(writers, func() (fileset.File, error) { return values(pkg, options) })
	}
	for _, module := range pkg.Modules {
		for _, r := range module.Resources {
			writers = append(writers, func() (fileset.File, error) { return kind(pkg, r, options) })
		}
	}
	files := make([]fileset.File, len(writers))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, write := range writers {
		workers.Go(func() (err error) {
			files[i], err = write()
			return err
		})
	}
	return files, workers.Wait()
}

// kindPage takes the name of the kind's Terraform module, which no other kind has in any case, and which the lock keeps.
func kindPage(r *model.Resource) string {
	return path.Join(r.Module.Path, path.Base(r.TerraformModule)+".md")
}

func index(pkg *model.Package, options Options) fileset.File {
	p := newPage(pkg.Name + " " + pkg.Version)
	p.paragraph("The reference of this SDK. A field has its name on the wire, as in YAML. Go starts that name with a capital, and Python\n" +
		"puts it in snake case; the tables note any other. An object's type has the name that its section gives, with `Args`\n" +
		"behind it for an input.")
	if commands := installCommands(pkg, options); len(commands) > 0 {
		p.heading(2, "Install")
		p.paragraph(prose.Fenced("sh", []byte(strings.Join(commands, "\n"))))
	}
	if chart := pkg.Chart; chart != nil {
		p.heading(2, "Chart")
		p.paragraph(prose.Link("Values", valuesPage) + " of " + text(chart.Name+" "+chart.Version) + ".")
	}
	for _, module := range pkg.Modules {
		p.heading(2, module.Group+"/"+module.Version)
		p.startTable("Kind", "Scope", "Description")
		for _, r := range module.Resources {
			summary, _, _ := strings.Cut(r.Description, "\n\n")
			p.row(prose.Link(r.CRD.Kind, kindPage(r)), scope(r), deprecation(r.Deprecated != "")+richText(summary))
		}
	}
	return p.file(indexPage)
}

func installCommands(pkg *model.Package, options Options) (commands []string) {
	if options.Go != nil && options.Go.OwnModule {
		commands = append(commands, "go get "+options.Go.ImportPath+"@v"+pkg.Version)
	}
	if options.NodeJS != nil {
		commands = append(commands, "npm install "+nodejs.PackageName(pkg, *options.NodeJS))
	}
	if options.Python != nil {
		commands = append(commands, "pip install "+python.PackageName(pkg, *options.Python))
	}
	return commands
}

func values(pkg *model.Package, options Options) (fileset.File, error) {
	chart := pkg.Chart
	p := newPage("Values of " + chart.Name + " " + chart.Version)
	p.paragraph(prose.Link(pkg.Name, indexPage) + " installs this chart with the component " + code(chart.Component) + ".")
	p.description(chart.Description)
	if chart.KubeVersion != "" {
		p.paragraph("It needs Kubernetes " + code(chart.KubeVersion) + ".")
	}
	for _, demand := range chart.Demands {
		if len(demand.Path) > 0 {
			p.paragraph("It does not install until you set " + code(strings.Join(demand.Path, ".")) + ".")
		} else {
			p.paragraph("It does not install with its defaults: " + text(demand.Reason))
		}
	}
	err := p.examples(options, chartExample(pkg))
	p.heading(2, "Values")
	p.fields("", chart.Values)
	return p.file(valuesPage), err
}

func kind(pkg *model.Package, r *model.Resource, options Options) (fileset.File, error) {
	p := newPage(r.CRD.Kind)
	top := strings.Repeat("../", strings.Count(kindPage(r), "/")) + indexPage
	p.paragraph("A " + scope(r) + " kind of " + code(r.APIVersion()) + ", in " + prose.Link(pkg.Name, top) + ".")
	if r.Deprecated != "" {
		p.paragraph(deprecation(true) + text(r.Deprecated))
	}
	p.description(r.Description)
	err := p.examples(options, kindExample(pkg, r))
	p.heading(2, "Fields")
	p.paragraph("Beside these it has `apiVersion`, `kind` and `metadata`. A `status` is the operator's to write.")
	p.fields("", r.Type)
	return p.file(kindPage(r)), err
}

func scope(r *model.Resource) string {
	if r.CRD.Namespaced {
		return "namespaced"
	}
	return "cluster-scoped"
}

func deprecation(deprecated bool) string {
	if deprecated {
		return "**Deprecated.** "
	}
	return ""
}
