package gen

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/sync/errgroup"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/convert"
	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/fileset"
	"github.com/crd2sdk/crd2sdk/gen/golang"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/gen/nodejs"
	"github.com/crd2sdk/crd2sdk/gen/pschema"
	"github.com/crd2sdk/crd2sdk/gen/terraform"
)

// output is a configured place and the emitter that fills it.
type output struct {
	out  string
	emit func() ([]fileset.File, error)
	// isFile means that out names the one file that emit returns.
	isFile bool
}

// render runs the emitter of each configured output. It writes nothing.
func render(cfg *config.Config, pkg *model.Package) ([]fileset.Set, error) {
	outputs := []output{
		{out: cfg.Go.Out, emit: func() ([]fileset.File, error) { return renderGo(cfg, pkg) }},
		{out: cfg.NodeJS.Out, emit: func() ([]fileset.File, error) { return nodejs.Emit(pkg, nodejs.Options{Package: cfg.NodeJS.Package}) }},
		{out: cfg.Schema.Out, emit: func() ([]fileset.File, error) { return pschema.Emit(pkg) }, isFile: true},
		{out: cfg.Terraform.Out, emit: func() ([]fileset.File, error) { return terraform.Emit(pkg) }},
	}
	sets := make([]fileset.Set, 0, len(outputs))
	var emitters errgroup.Group
	for _, o := range outputs {
		if o.out == "" {
			continue
		}
		sets = append(sets, fileset.Set{Dir: cfg.Resolve(o.out), Loose: o.isFile})
		set := &sets[len(sets)-1]
		emitters.Go(func() (err error) {
			if set.Files, err = o.emit(); err == nil && o.isFile {
				set.Dir, set.Files[0].Path = filepath.Dir(set.Dir), filepath.Base(set.Dir)
			}
			return err
		})
	}
	return sets, emitters.Wait()
}

func renderGo(cfg *config.Config, pkg *model.Package) ([]fileset.File, error) {
	options, err := GoOptions(cfg)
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

// GoOptions works out the Go SDK's import path: its own module's, or else from the go.mod that encloses it.
func GoOptions(cfg *config.Config) (golang.Options, error) {
	options := golang.Options{ImportPath: cfg.Go.Module, OwnModule: cfg.Go.Module != ""}
	if cfg.Go.Out == "" {
		return options, nil
	}
	out, err := filepath.Abs(cfg.Resolve(cfg.Go.Out))
	if err != nil {
		return options, err
	}
	for dir, below := out, ""; ; dir, below = filepath.Dir(dir), path.Join(filepath.Base(dir), below) {
		goMod := filepath.Join(dir, "go.mod")
		data, err := os.ReadFile(goMod)
		switch found := modfile.ModulePath(data); {
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return options, err
		case options.OwnModule && err == nil && found != options.ImportPath && !cfg.Go.Renamed:
			return options, diag.Diagnostic{Pos: diag.Pos{File: goMod}, Message: fmt.Sprintf(
				"this is module %q, but %s is %q; make the two agree", found, cfg.Key("go.module"), options.ImportPath)}
		case options.OwnModule:
			return options, nil
		case err == nil && found == "":
			return options, diag.Diagnostic{Pos: diag.Pos{File: goMod}, Message: "there is no module line to take the SDK's import path from"}
		case err == nil:
			options.ImportPath = path.Join(found, below)
			return options, module.CheckImportPath(options.ImportPath)
		case dir == filepath.Dir(dir):
			return options, diag.Diagnostic{Pos: cfg.Pos("go.out"), Message: fmt.Sprintf(
				"%s is in no Go module; run go mod init there or above, or set %s", cfg.Go.Out, cfg.Key("go.module"))}
		}
	}
}
