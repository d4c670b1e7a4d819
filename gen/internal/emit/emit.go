// Package emit lists the outputs, each of which has an emitter in a package below. An emitter is pure: the model goes
// in, and files come out. Start at [Outputs].
package emit

import (
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/internal/convert"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/docs"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/golang"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/jsonschema"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/nodejs"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/prose"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/pschema"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/python"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/terraform"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/internal/paths"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Output is one kind of SDK. Its section of the configuration has the same key, and the flag of a setting is
// --<key>-<setting>.
type Output struct {
	Key string
	// Settings are the keys of its section, "out" first.
	Settings []Setting
	// IsFile means that "out" names the one file that emit returns, and not a folder.
	IsFile bool

	emit func(*model.Package, *config.Config) ([]fileset.File, error)
}

// Setting is a key of an output's section, with the help text of its flag.
type Setting struct{ Key, Usage string }

// Outputs is every output. To add one, give [config.Config] a section with an "out" key, and add a row here.
var Outputs = []Output{
	{Key: "go", emit: emitGo, Settings: []Setting{
		{"out", "write the Pulumi Go SDK to this `folder`"},
		{"module", "make the Go SDK a module with this `path` (default: packages of the enclosing module)"},
	}},
	{Key: "nodejs", emit: emitNodeJS, Settings: []Setting{
		{"out", "write the Pulumi TypeScript SDK to this `folder`"},
		{"package", "the npm package's `name` (default: --name)"},
	}},
	{Key: "python", emit: emitPython, Settings: []Setting{
		{"out", "write the Pulumi Python SDK to this `folder`"},
		{"package", "the `name` that Python programs import (default: pulumi_ and --name, with underscores)"},
	}},
	{Key: "terraform", emit: withoutSettings(terraform.Emit), Settings: []Setting{{"out", "write the Terraform modules to this `folder`"}}},
	{Key: "schema", emit: withoutSettings(pschema.Emit), IsFile: true, Settings: []Setting{{"out", "write the Pulumi package schema to this `file`"}}},
	{Key: "jsonschema", emit: withoutSettings(jsonschema.Emit), Settings: []Setting{{"out", "write JSON Schemas for editors and kubeconform to this `folder`"}}},
	{Key: "docs", emit: emitDocs, Settings: []Setting{{"out", "write a Markdown reference of the values and kinds to this `folder`"}}},
}

// All runs the emitter of each output that cfg names. It writes nothing.
func All(pkg *model.Package, cfg *config.Config) ([]fileset.Set, error) {
	sets := make([]fileset.Set, 0, len(Outputs))
	var emitters errgroup.Group
	for _, output := range Outputs {
		out := *cfg.Setting(output.Key + ".out")
		if out == "" {
			continue
		}
		sets = append(sets, fileset.Set{Dir: cfg.Resolve(out), Owner: pkg.Name + " (" + output.Key + ")", Loose: output.IsFile})
		set := &sets[len(sets)-1]
		emitters.Go(func() (err error) {
			if set.Files, err = output.emit(pkg, cfg); err == nil && output.IsFile {
				set.Dir, set.Files[0].Path = filepath.Dir(set.Dir), filepath.Base(set.Dir)
			} else if err == nil {
				addAbout(set, pkg.About, cfg.Resolve(cfg.Package.LicenseFile))
			}
			return err
		})
	}
	return sets, emitters.Wait()
}

func withoutSettings(emit func(*model.Package) ([]fileset.File, error)) func(*model.Package, *config.Config) ([]fileset.File, error) {
	return func(pkg *model.Package, _ *config.Config) ([]fileset.File, error) { return emit(pkg) }
}

func emitGo(pkg *model.Package, cfg *config.Config) ([]fileset.File, error) {
	options, err := golang.OptionsOf(cfg)
	if err != nil {
		return nil, err
	}
	example, err := convert.Go(convert.Example(pkg), options)
	if err != nil {
		return nil, err
	}
	files, err := golang.Emit(pkg, options)
	return append(files, golang.Readme(pkg, options, example)), err
}

func emitNodeJS(pkg *model.Package, cfg *config.Config) ([]fileset.File, error) {
	options := nodejs.Options{Package: cfg.NodeJS.Package}
	options.Example = convert.TypeScript(convert.Example(pkg), options)
	return nodejs.Emit(pkg, options)
}

func emitPython(pkg *model.Package, cfg *config.Config) ([]fileset.File, error) {
	options := python.Options{Package: cfg.Python.Package}
	options.Example = convert.Python(convert.Example(pkg), options)
	return python.Emit(pkg, options)
}

func emitDocs(pkg *model.Package, cfg *config.Config) ([]fileset.File, error) {
	options := docs.Options{Terraform: cfg.Terraform.Out != ""}
	if cfg.Go.Out != "" {
		goOptions, err := golang.OptionsOf(cfg)
		if err != nil {
			return nil, err
		}
		options.Go = &goOptions
	}
	if cfg.NodeJS.Out != "" {
		options.NodeJS = &nodejs.Options{Package: cfg.NodeJS.Package}
	}
	if cfg.Python.Out != "" {
		options.Python = &python.Options{Package: cfg.Python.Package}
	}
	return docs.Emit(pkg, options)
}

// addAbout gives an output's folder what every published package has: its licence, and a README that says whose it is.
func addAbout(set *fileset.Set, about model.About, licenseFile string) {
	for i, file := range set.Files {
		if file.Path == "README.md" {
			set.Files[i].Data = append(file.Data, prose.About(about, string(file.Data))...)
		}
	}
	// The user's own file must not come to count as generated.
	if about.LicenseText != "" && paths.Abs(licenseFile) != paths.Abs(filepath.Join(set.Dir, "LICENSE")) {
		set.Files = append(set.Files, fileset.File{Path: "LICENSE", Data: []byte(about.LicenseText)})
	}
}
