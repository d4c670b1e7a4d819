package compat

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// APIOf returns the API of a package that package gen has loaded.
func APIOf(pkg *model.Package) *API {
	s := surface{Name: pkg.Name, InstallsCRDs: len(pkg.ExtraCRDs()) > 0}
	if c := pkg.Chart; c != nil {
		s.Chart = &chartAPI{
			Name: c.Name, Version: c.Version, Component: c.Component, Token: c.Token, KubeVersion: c.KubeVersion, Demands: c.Demands, Values: typeOf(c.Values),
		}
	}
	for _, crd := range pkg.CRDs {
		kind := &kindAPI{Group: crd.Group, Kind: crd.Kind, Namespaced: crd.Namespaced, AllVersions: crd.AllVersions}
		for _, r := range crd.Versions {
			kind.Versions = append(kind.Versions, resourceOf(r))
		}
		s.Kinds = append(s.Kinds, kind)
	}
	return &API{s}
}

func resourceOf(r *model.Resource) *resourceAPI {
	ts := r.Module.TypeScript
	api := &resourceAPI{
		APIVersion: r.APIVersion(), Kind: r.CRD.Kind, Deprecated: r.Deprecated, Package: r.Module.Path, Name: r.Name, StateName: r.StateName,
		TerraformModule: r.TerraformModule, TypeScriptPath: ts.Group + "." + ts.Version, AtRoot: ts.AtRoot, Type: typeOf(r.Type),
	}
	for _, f := range r.TypeScriptMembers {
		api.TypeScriptMembers = append(api.TypeScriptMembers, f.Name)
	}
	for _, ref := range r.References {
		sets := append(slices.Sorted(maps.Keys(ref.Fixed)), ref.Name)
		if ref.Namespace != "" {
			sets = append(sets, ref.Namespace)
		}
		api.References = append(api.References, referenceAPI{Method: ref.Method, Shape: ref.Shape.ID(), TerraformOutput: ref.TerraformOutput, Sets: sets})
	}
	return api
}

func typeOf(t *model.Type) *typeAPI {
	api := &typeAPI{
		Kind: t.Kind, Accepts: t.Accepts, Open: t.Open, Exact: t.Exact, Partial: t.Partial, Nullable: t.Nullable, Rules: (*rulesAPI)(t.Rules),
		Enum: t.Enum, Constants: make([]string, len(t.Enum)), Members: make([]string, len(t.Enum)), Name: t.Name, Core: t.Shape.IsCore(),
	}
	copy(api.Constants, t.Constants)
	copy(api.Members, t.Members)
	if t.Elem != nil {
		api.Elem = typeOf(t.Elem)
	}
	if t.Shape != nil {
		api.Shape = t.Shape.ID()
	}
	for _, f := range t.Fields {
		field := &fieldAPI{
			Name: f.Name, Type: typeOf(f.Type), Required: f.Required, Deprecated: f.Deprecated, Default: f.Default,
			Renamed: f.Renamed, TerraformName: f.TerraformName,
		}
		if f.GoName != field.goName() {
			field.UnusualGoName = f.GoName
		}
		api.Fields = append(api.Fields, field)
	}
	for _, target := range t.Targets {
		for _, r := range target.Versions {
			for _, ref := range r.References {
				if ref.Shape != t.Shape {
					continue
				} else if api.FedBy == nil {
					api.FedBy = map[string]string{}
				}
				api.FedBy[target.Group+"/"+target.Kind] = ref.Method
			}
		}
	}
	return api
}

func (f *fieldAPI) goName() string {
	first := min(1, len(f.Name))
	return cmp.Or(f.UnusualGoName, strings.ToUpper(f.Name[:first])+f.Name[first:])
}

func (f *fieldAPI) portableName() string { return cmp.Or(f.Renamed, f.Name) }
