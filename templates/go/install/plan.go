package install

import (
	"encoding/json"
	"io/fs"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

const assetsFolder = "internal/assets/"

// plan is what the generator found out about the chart and its CRDs.
type plan struct {
	Token, CRDsToken string
	Name, Version    string
	// Chart and Repo are the address to install from, if there is one. Archive is a copy among the assets.
	Chart, Repo, Archive string
	// Settings switch the CRDs on, and make Helm keep them.
	Settings []setting
	// Applied are the CRDs of crds/ folders, Rendered those of templates, and Extra those that the chart lacks.
	Applied, Rendered []crdSet
	Extra             []string
	// Kinds identifies the CRDs of Rendered.
	Kinds map[string]struct{ Kind, Scope string }
}

// setting is a value to add, unless the user has set one of Unless.
type setting struct {
	Path   []string
	Value  any
	Unless [][]string
}

// crdSet is CRDs that are on when each list of When has a toggle that holds.
type crdSet struct {
	Names []string
	When  [][]toggle
	// Unkept means that only the chart in Archive makes Helm keep them.
	Unkept bool
}

// toggle holds when its value is on or, if Negated, off. Default says whether it holds when nobody sets the value.
type toggle struct {
	Path             []string
	Negated, Default bool
}

func readPlan(assets fs.FS) (*plan, error) {
	data, err := fs.ReadFile(assets, assetsFolder+"install.json")
	if err != nil {
		return nil, err
	}
	var p plan
	return &p, json.Unmarshal(data, &p)
}

// additions returns the settings that the user's values leave open.
func (p *plan) additions(user resource.PropertyValue) (added []resource.PropertyValue) {
	for _, s := range p.Settings {
		if !slices.ContainsFunc(s.Unless, func(path []string) bool { _, set := lookup(user, path...); return set }) {
			added = append(added, nest(resource.NewPropertyValue(s.Value), s.Path...))
		}
	}
	return added
}

// enabled returns the CRDs that values switch on, and whether any of them is unkept.
func enabled(sets []crdSet, values resource.PropertyValue) (names []string, unkept bool) {
	isOn := func(t toggle) bool {
		if value, set := lookup(values, t.Path...); set {
			// An unknown holds, so that a preview shows all that may happen.
			return value.IsComputed() || truthy(value) != t.Negated
		}
		return t.Default
	}
	for _, set := range sets {
		if !slices.ContainsFunc(set.When, func(either []toggle) bool { return !slices.ContainsFunc(either, isOn) }) {
			names, unkept = append(names, set.Names...), unkept || set.Unkept
		}
	}
	slices.Sort(names)
	return slices.Compact(names), unkept
}
