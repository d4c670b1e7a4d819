package chart

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/crd"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// Plan sets pkg.Install and pkg.Assets, once pkg has its CRDs and identifiers. r is nil for an SDK with no chart.
func Plan(pkg *model.Package, r *Reading, diags *diag.List) {
	plan := new(model.Install)
	pkg.Install, pkg.Assets = plan, map[string][]byte{}
	if r != nil {
		r.plan(pkg, diags)
	}
	for _, c := range pkg.ExtraCRDs() {
		plan.Extra = append(plan.Extra, c.Name)
		pkg.Assets[model.CRDAsset(c.Name)] = c.Manifest
	}
	if len(plan.Extra) > 0 {
		plan.CRDsToken = pkg.Name + ":index:CRDs"
	}
	diags.Add(SetVersion(pkg, pkg.Version))
}

// SetVersion gives a planned SDK its own version, which the plan among its assets holds too.
func SetVersion(pkg *model.Package, version string) error {
	pkg.Version, pkg.Install.SDKVersion = version, version
	data, err := json.MarshalIndent(pkg.Install, "", "  ")
	pkg.Assets[model.InstallAsset] = append(data, '\n')
	return err
}

func (r *Reading) plan(pkg *model.Package, diags *diag.List) {
	plan, src := pkg.Install, r.source
	plan.Token, plan.Name, plan.Version = pkg.Chart.Token, r.Model.Name, r.Model.Version
	plan.Chart, plan.Repo = src.Ref, src.Repo
	if plan.Chart == "" && plan.Repo != "" {
		plan.Chart = plan.Name
	}
	checkFunctions(src.Tree, diags)
	plan.Settings, plan.Rendered = r.settings, r.rendered

	manifests := map[string][]byte{}
	for _, c := range pkg.CRDs {
		if !c.Rendered {
			manifests[c.Name] = c.Manifest
		}
	}
	r.identify(plan, pkg.CRDs)
	plan.Holds, plan.UninstallHooks = r.holds, r.uninstallHooks
	plan.Foreign = slices.DeleteFunc(slices.Clone(r.holds), func(held string) bool {
		_, group, _ := strings.Cut(held, ".")
		return slices.ContainsFunc(r.optional, func(d document) bool { return strings.HasSuffix(d.name, "."+group) }) ||
			slices.ContainsFunc(r.definitions, func(d document) bool { return strings.HasSuffix(d.name, "."+group) })
	})
	for _, f := range r.folders {
		set := model.CRDSet{When: f.when}
		for _, d := range f.definitions {
			if manifests[d.name] == nil {
				// It has no types in this SDK, but the operator needs it all the same.
				var problems diag.List
				for _, c := range d.read(&problems) {
					manifests[c.Name] = c.Manifest
				}
				diags.Add(problems.Err())
			}
			if manifests[d.name] != nil {
				set.Names = append(set.Names, d.name)
				pkg.Assets[model.CRDAsset(d.name)] = manifests[d.name]
			}
		}
		plan.Applied = addSet(plan.Applied, set)
	}

	if plan.Chart == "" || len(r.unkept)+len(r.apart) > 0 {
		r.embed(pkg, diags)
	}
}

// identify adds the rendered CRDs to the plan. Only those that have no types in the SDK need another reading.
func (r *Reading) identify(plan *model.Install, known []*model.CRD) {
	plan.Kinds, plan.Definitions = map[string]model.CRDKind{}, map[string][]byte{}
	for _, d := range r.definitions {
		named := func(c *model.CRD) bool { return c.Name == d.name }
		among := known
		if !slices.ContainsFunc(among, named) {
			among = d.read(new(diag.List))
		}
		if i := slices.IndexFunc(among, named); i >= 0 {
			kind := model.CRDKind{Kind: among[i].Kind, Scope: "Cluster"}
			if among[i].Namespaced {
				kind.Scope = "Namespaced"
			}
			plan.Kinds[d.name], plan.Definitions[d.name] = kind, among[i].Manifest
		}
	}
}

func (d document) read(diags *diag.List) []*model.CRD {
	return crd.Read([]yamldoc.File{{Name: d.file, Data: join([]document{d}), Rendered: d.rendered}}, diags)
}
