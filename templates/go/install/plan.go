package install

import (
	"encoding/json"
	"errors"
	"io/fs"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/crd2sdk/crd2sdk/templates/go/decide"
)

const assetsFolder = "internal/assets/"

func crdAsset(name string) string { return assetsFolder + "crds/" + name + ".json" }

// plan is what the generator found out about the chart and its CRDs.
type plan struct {
	Token, CRDsToken string
	// Name and Version are the chart's.
	Name, Version, SDKVersion string
	// Chart and Repo are the address to install from, if there is one. Archive is a copy among the assets.
	Chart, Repo, Archive string
	// Apart is a second copy, without the CRDs that Helm would never upgrade. With APIs, Archive renders them.
	Apart string
	APIs  []string
	// Holds are the custom kinds that the chart has objects of, as "<kind>.<group>". Foreign are those of other operators.
	Holds, Foreign []string
	// Settings switch the CRDs on, and make Helm keep them.
	Settings []setting
	// Applied are the CRDs of crds/ folders, Rendered those of templates, and Extra those that the chart lacks.
	Applied, Rendered []crdSet
	Extra             []string
	// Kinds identifies the CRDs of Rendered.
	Kinds map[string]struct{ Kind string }
}

// setting is a value to add, unless the user has set one of Unless.
type setting struct {
	Path   []string
	Value  any
	Unless [][]string
	// Keeps marks one that makes Helm keep CRDs.
	Keeps bool
}

// crdSet is CRDs that are on when each list of When has a toggle that holds.
type crdSet struct {
	// Optional are those that the chart's defaults leave out.
	Names, Optional []string
	When            [][]toggle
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

// readOutlines returns those of the CRDs that the chart's templates render.
func readOutlines(assets fs.FS) (outlines map[string]decide.Outline, err error) {
	data, err := fs.ReadFile(assets, assetsFolder+"outlines.json")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	err = errors.Join(err, json.Unmarshal(data, &outlines))
	return outlines, err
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
			if len(set.When) > 0 {
				names = append(names, set.Optional...)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), unkept
}
