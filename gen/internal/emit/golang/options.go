package golang

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Options says where the SDK lives.
type Options struct {
	// ImportPath is that of the SDK's root package.
	ImportPath string
	// OwnModule adds a go.mod.
	OwnModule bool
	// Elsewhere has the import paths of other SDKs' modules, for a program that uses several.
	Elsewhere map[*model.Module]string
}

// OptionsOf works out the Go SDK's import path: its own module's, or else from the go.mod that encloses it.
func OptionsOf(cfg *config.Config) (Options, error) {
	options := Options{ImportPath: cfg.Go.Module, OwnModule: cfg.Go.Module != ""}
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

// Import returns the import path of a module of the SDK, or of a core one.
func (o Options) Import(m *model.Module) string {
	if m.Role == model.CoreModule {
		return corePrefix + m.Path
	} else if other := o.Elsewhere[m]; other != "" {
		return other
	}
	return path.Join(o.ImportPath, m.Path)
}
