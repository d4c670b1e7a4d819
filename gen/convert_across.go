package gen

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/convert"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// ConvertAcross is [ConvertRunning] through several SDKs. Each object is made by the first that has its kind.
func ConvertAcross(ctx context.Context, configs []*config.Config, options Options, language string, manifests []string, running Running) (*Converted, error) {
	if len(configs) == 1 {
		return ConvertRunning(ctx, configs[0], options, language, manifests, running)
	}
	printer, err := printerFor(language)
	if err != nil {
		return nil, err
	}
	known, err := running.read(ctx, configs[0], options, language)
	if err != nil {
		return nil, err
	}
	var diags diag.List
	files := readFiles(ctx, configs[0], options, manifests, &diags)
	all := loadAll(ctx, configs, options, &diags)
	if err := diags.Err(); err != nil {
		return nil, err
	}
	used := all.usedBy(files)
	program := convert.Read(used.merged(), files, known, &diags)
	if err := diags.Err(); err != nil {
		return nil, err
	}
	converted := &Converted{Secrets: program.Secrets, Warnings: diags.Warnings()}
	switch {
	case len(used) == 1:
		converted.Source, err = printer(program, used[0].config)
	case language == "go":
		converted.Source, err = used.printGo(program)
	case language == "hcl":
		converted.Source, err = convert.HCL(program, func(c *model.CRD) string { return terraformDir(used.owner(c.Group, c.Kind).config) })
	default:
		converted.Source, err = used.printScript(program, printer)
	}
	return converted, err
}

// sdkList is the SDKs of one program.
type sdkList []*SDK

func loadAll(ctx context.Context, configs []*config.Config, options Options, diags *diag.List) sdkList {
	all := make(sdkList, len(configs))
	var loading errgroup.Group
	loading.SetLimit(Parallel)
	for i, cfg := range configs {
		loading.Go(func() (err error) {
			all[i], err = Load(ctx, cfg, options)
			diags.Add(err)
			return nil
		})
	}
	_ = loading.Wait() // Problems are in diags.
	return all
}

// owner returns the first SDK that has a kind, or nil.
func (all sdkList) owner(group, kind string) *SDK {
	for _, sdk := range all {
		if slices.ContainsFunc(sdk.Package.CRDs, func(c *model.CRD) bool { return c.Group == group && c.Kind == kind }) {
			return sdk
		}
	}
	return nil
}

// usedBy returns the SDKs that own the kinds in files, or else the first.
func (all sdkList) usedBy(files []yamldoc.File) sdkList {
	owners := map[*SDK]bool{}
	for _, file := range files {
		for _, document := range yamldoc.Parse(file.Name, file.Data, new(diag.List)) { // The conversion reports the problems.
			for _, object := range yamldoc.Objects(document) {
				group, _, _ := strings.Cut(yamldoc.Text(object, "apiVersion"), "/")
				owners[all.owner(group, yamldoc.Text(object, "kind"))] = true
			}
		}
	}
	if used := slices.DeleteFunc(slices.Clone(all), func(sdk *SDK) bool { return !owners[sdk] }); len(used) > 0 {
		return used
	}
	return all[:1]
}

// merged returns the first SDK with the kinds of all.
func (all sdkList) merged() *model.Package {
	if len(all) == 1 {
		return all[0].Package
	}
	pkg := *all[0].Package
	// With a chart, a CRD among the manifests stays an object. Without, it would stand for one SDK's call to install its own.
	pkg.CRDs, pkg.Chart = nil, &model.Chart{}
	for _, sdk := range all {
		pkg.CRDs = append(pkg.CRDs, sdk.Package.CRDs...)
	}
	return &pkg
}

func (all sdkList) printGo(program *convert.Program) ([]byte, error) {
	options, err := goOptions(all[0].Package, all[0].config)
	if err != nil {
		return nil, err
	}
	options.Elsewhere = map[*model.Module]string{}
	for _, sdk := range all[1:] {
		theirs, err := goOptions(sdk.Package, sdk.config)
		if err != nil {
			return nil, err
		}
		for _, module := range sdk.Package.Modules {
			options.Elsewhere[module] = theirs.Import(module)
		}
	}
	for _, o := range program.Objects {
		// Each Go SDK knows only its own null, and the printer has the first one's.
		if o.Resource != nil && options.Elsewhere[o.Resource.Module] != "" && holdsNull(o.Args) {
			return nil, fmt.Errorf("%s %s holds a null, so convert it by itself, with the SDK %s", o.Kind, o.Name, all.owner(o.Resource.CRD.Group, o.Kind).Package.Name)
		}
	}
	return convert.Go(program, options)
}

func holdsNull(v *convert.Value) bool {
	return v.Type.Kind == model.Any && v.SecretKey == "" || slices.ContainsFunc(v.Items, holdsNull) ||
		slices.ContainsFunc(v.Entries, func(e convert.Entry) bool { return holdsNull(e.Value) })
}

// printScript prints each object through its own SDK, for a language whose programs are imports, a blank line, and
// statements.
func (all sdkList) printScript(program *convert.Program, printer printer) ([]byte, error) {
	var imports []string
	var statements [][]byte
	for i, o := range program.Objects {
		sdk := all[0]
		if o.Resource != nil {
			sdk = all.owner(o.Resource.CRD.Group, o.Kind)
		}
		part := &convert.Program{Package: sdk.Package, Objects: program.Objects[i : i+1]}
		if i == 0 {
			part.Secrets = program.Secrets
		}
		source, err := printer(part, sdk.config)
		if err != nil {
			return nil, err
		}
		head, body, _ := bytes.Cut(source, []byte("\n\n"))
		imports, statements = append(imports, strings.Split(string(head), "\n")...), append(statements, body)
	}
	slices.Sort(imports)
	return slices.Concat([]byte(strings.Join(slices.Compact(imports), "\n")+"\n\n"), bytes.Join(statements, []byte("\n"))), nil
}
