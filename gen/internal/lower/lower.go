// Package lower is the stage between the readers and naming. It applies the configuration's overrides, groups
// resources into modules, swaps in core types, and finds the objects that are equal and those that point at a
// resource. It makes up no identifier. Start at [Package].
package lower

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/version"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/core"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Package fills in what the model leaves to lowering.
func Package(pkg *model.Package, cfg *config.Config, diags *diag.List) {
	PackageKeeping(pkg, cfg, func(*model.Module, string) bool { return false }, diags)
}

// PackageKeeping is [Package] for an SDK that has users. An object for whose path wasOwn holds stays a type of the SDK,
// even if new fields have made it like one of Kubernetes'.
func PackageKeeping(pkg *model.Package, cfg *config.Config, wasOwn func(module *model.Module, path string) bool, diags *diag.List) {
	for _, override := range cfg.Overrides {
		applyOverride(pkg, override, diags)
	}
	pkg.Root, pkg.Modules = &model.Module{Role: model.RootModule}, versionModules(pkg.CRDs)

	w := &walker{wasOwn: wasOwn, structures: map[string]int{}, belowCore: map[*model.Field]bool{}, own: map[*model.Type]int{}, repeated: map[*model.Type]bool{}}
	if chart := pkg.Chart; chart != nil {
		chart.Inputs = append(slices.Clone(chart.Values.Fields), chart.HelmOptions)
		w.module = pkg.Root
		w.fields(chart.Values, model.Path{Text: valuesRoot}, nil)
		for _, f := range []*model.Field{chart.HelmOptions, chart.Status} {
			w.field(nil, f, model.Path{Text: "component"}, nil)
		}
	}
	for _, w.module = range pkg.Modules {
		for _, r := range w.module.Resources {
			setRootFields(r)
			w.fields(r.Type, model.Path{Text: r.CRD.Kind, Resource: r}, nil)
		}
	}
	findReferences(pkg, cfg.References, w.belowCore, diags)
}

// versionModules returns a module for each group and version.
func versionModules(crds []*model.CRD) []*model.Module {
	byVersion := map[string]*model.Module{}
	for _, c := range crds {
		for _, r := range c.Versions {
			if byVersion[r.APIVersion()] == nil {
				byVersion[r.APIVersion()] = &model.Module{Role: model.VersionModule, Group: c.Group, Version: r.Version}
			}
			r.Module = byVersion[r.APIVersion()]
			r.Module.Resources = append(r.Module.Resources, r)
		}
	}
	for _, m := range byVersion {
		slices.SortFunc(m.Resources, func(a, b *model.Resource) int { return strings.Compare(a.CRD.Kind, b.CRD.Kind) })
	}
	return slices.SortedFunc(maps.Values(byVersion), func(a, b *model.Module) int {
		return cmp.Or(strings.Compare(a.Group, b.Group), version.CompareKubeAwareVersionStrings(b.Version, a.Version))
	})
}

// setRootFields gives a resource its inputs and outputs.
func setRootFields(r *model.Resource) {
	constant := func(name, value string) model.Field {
		quoted := strconv.Quote(value)
		return model.Field{Name: name, Type: &model.Type{Kind: model.String}, Constant: model.Literal(quoted), Description: "Always " + quoted + "."}
	}
	for _, common := range []model.Field{
		constant("apiVersion", r.APIVersion()),
		constant("kind", r.CRD.Kind),
		{Name: "metadata", Type: core.Metadata(), Description: "The object's name, namespace, labels and annotations. With no name, Pulumi makes one up."},
	} {
		input, output := common, common
		output.Required = true
		r.Inputs, r.Outputs = append(r.Inputs, &input), append(r.Outputs, &output)
	}
	for _, f := range r.Type.Fields {
		// The status is the operator's to write.
		if r.Outputs = append(r.Outputs, f); f.Name != "status" {
			r.Inputs = append(r.Inputs, f)
		}
	}
}
