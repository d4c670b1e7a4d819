package gen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/convert"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/golang"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/nodejs"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/python"
	"github.com/crd2sdk/crd2sdk/gen/internal/paths"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// Converted is a program made from manifests.
type Converted struct {
	Source []byte
	// Secrets must be set in the stack's configuration before the program runs.
	Secrets  []Secret
	Warnings []diag.Diagnostic
}

// Secret is a value that a converted program takes from the stack's configuration, or in HCL from a variable, and where the input has it.
type Secret = convert.Secret

type printer func(*convert.Program, *config.Config) ([]byte, error)

var printers = map[string]printer{"go": printGo, "typescript": printTypeScript, "python": printPython, "hcl": printHCL}

func printTypeScript(program *convert.Program, cfg *config.Config) ([]byte, error) {
	return convert.TypeScript(program, nodejs.Options{Package: cfg.NodeJS.Package}), nil
}

func printPython(program *convert.Program, cfg *config.Config) ([]byte, error) {
	return convert.Python(program, python.Options{Package: cfg.Python.Package}), nil
}

func printHCL(program *convert.Program, cfg *config.Config) ([]byte, error) {
	return convert.HCL(program, func(*model.CRD) string { return terraformDir(cfg) })
}

func terraformDir(cfg *config.Config) string {
	// Terraform takes a source for a folder only if it starts with ./ or ../.
	dir := filepath.ToSlash(paths.Relative(".", cfg.Resolve(cmp.Or(cfg.Terraform.Out, cfg.Name))))
	if dir != "." && dir != ".." && !strings.HasPrefix(dir, "../") && !filepath.IsAbs(dir) {
		dir = "./" + dir
	}
	return dir
}

func printGo(program *convert.Program, cfg *config.Config) ([]byte, error) {
	options, err := goOptions(program.Package, cfg)
	if err != nil {
		return nil, err
	}
	return convert.Go(program, options)
}

func goOptions(pkg *model.Package, cfg *config.Config) (golang.Options, error) {
	options, err := golang.OptionsOf(cfg)
	// With no output named, the SDK is taken to be a module that has its name.
	options.ImportPath = cmp.Or(options.ImportPath, "example.com/"+pkg.Root.Name)
	return options, err
}

// Convert returns a program in the given language that creates the objects of manifests through cfg's SDK.
// Each manifest is a file, a folder, a URL, or "-" for standard input.
func Convert(ctx context.Context, cfg *config.Config, options Options, language string, manifests []string) (*Converted, error) {
	return ConvertRunning(ctx, cfg, options, language, manifests, Running{})
}

// Running says which objects are in the cluster already.
type Running struct {
	// State is a file with what `pulumi stack export` prints, or "-". The objects in it keep their place in the stack.
	State string
	// Import means that the objects which are in no stack exist too.
	Import bool
}

func (r Running) read(ctx context.Context, cfg *config.Config, options Options, language string) (convert.Running, error) {
	known := convert.Running{Import: r.Import, ImportsAny: language == "hcl"}
	if r.State != "" && language == "hcl" {
		return known, errors.New("--state takes over a Pulumi stack's objects; for Terraform, use --import")
	}
	if r.State != "" {
		var diags diag.List
		files := readFiles(ctx, cfg, options, []string{r.State}, &diags)
		if len(files) != 1 {
			return known, cmp.Or(diags.Err(), fmt.Errorf("%s: the stack's state must be one file", r.State))
		}
		known.State = &files[0]
	}
	return known, nil
}

// ConvertRunning is [Convert] for objects that are running already. The program neither deletes them nor creates them again.
func ConvertRunning(ctx context.Context, cfg *config.Config, options Options, language string, manifests []string, running Running) (*Converted, error) {
	known, err := running.read(ctx, cfg, options, language)
	if err != nil {
		return nil, err
	}
	return convertFiles(ctx, cfg, options, language, manifests, func(sdk *SDK, files []yamldoc.File, diags *diag.List) *convert.Program {
		return convert.Read(sdk.Package, files, known, diags)
	})
}

// ConvertValues returns a program in the given language that installs cfg's chart with the values of a file.
func ConvertValues(ctx context.Context, cfg *config.Config, options Options, language, file string) (*Converted, error) {
	if cfg.Chart.Ref == "" {
		return nil, errNoChart(cfg)
	}
	return convertFiles(ctx, cfg, options, language, []string{file}, func(sdk *SDK, files []yamldoc.File, diags *diag.List) *convert.Program {
		program, _ := convert.ReadValues(sdk.Package, sdk.defaults(), files, diags) // The findings are in diags too.
		return program
	})
}

func convertFiles(ctx context.Context, cfg *config.Config, options Options, language string, refs []string,
	read func(*SDK, []yamldoc.File, *diag.List) *convert.Program,
) (*Converted, error) {
	printer, err := printerFor(language)
	if err != nil {
		return nil, err
	}
	sdk, err := Load(ctx, cfg, options)
	if err != nil {
		return nil, err
	}
	var diags diag.List
	program := read(sdk, readFiles(ctx, cfg, options, refs, &diags), &diags)
	if err := diags.Err(); err != nil {
		return nil, err
	}
	source, err := printer(program, cfg)
	return &Converted{Source: source, Secrets: program.Secrets, Warnings: diags.Warnings()}, err
}

func printerFor(language string) (printer, error) {
	if printer := printers[language]; printer != nil {
		return printer, nil
	}
	return nil, fmt.Errorf("unknown language %q; use %s", language, strings.Join(slices.Sorted(maps.Keys(printers)), " or "))
}

// readFiles reads what is no input of the SDK: the lock does not pin it, and its paths start at the working directory.
// In a folder it leaves out cfg's outputs.
func readFiles(ctx context.Context, cfg *config.Config, options Options, refs []string, diags *diag.List) (files []yamldoc.File) {
	reader := (&SDK{config: cfg.OutputsOnly()}).reader(options)
	for _, ref := range refs {
		if input, err := reader.Read(ctx, ref); err != nil {
			diags.Add(err)
		} else {
			files = append(files, input.Files...)
		}
	}
	return files
}
