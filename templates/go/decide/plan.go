package decide

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

// Plan is what the generator found out about the chart and its CRDs.
type Plan struct {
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
	Settings []Setting
	// Applied are the CRDs of crds/ folders, Rendered those of templates, and Extra those that the chart lacks.
	Applied, Rendered []crdSet
	Extra             []string
	// Kinds identifies the CRDs of Rendered.
	Kinds map[string]struct{ Kind string }

	assets fs.FS
}

// Setting is a value to add, unless the user has set one of Unless.
type Setting struct {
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

// ReadPlan takes the folder of an SDK's assets.
func ReadPlan(assets fs.FS) (*Plan, error) {
	data, err := fs.ReadFile(assets, "install.json")
	if err != nil {
		return nil, err
	}
	p := &Plan{assets: assets}
	return p, json.Unmarshal(data, p)
}

// Ships reports whether a CRD is among the SDK's assets.
func (p *Plan) Ships(name string) bool {
	_, err := fs.Stat(p.assets, "crds/"+name+".json")
	return err == nil
}

// Shipped returns a CRD from the SDK's assets.
func (p *Plan) Shipped(name string) (*CRD, error) {
	data, err := fs.ReadFile(p.assets, "crds/"+name+".json")
	if err != nil {
		return nil, err
	}
	return ParseCRD(data)
}

// Additions returns the settings that the user's values leave open, as values.
func (p *Plan) Additions(user Tree) (added []Tree) {
	for _, s := range p.Settings {
		if !slices.ContainsFunc(s.Unless, func(path []string) bool { _, set := user.lookup(path...); return set }) {
			value := s.Value
			for _, key := range slices.Backward(s.Path) {
				value = map[string]any{key: value}
			}
			added = append(added, Tree{value})
		}
	}
	return added
}

// InFolders returns the CRDs of crds/ folders that values switch on.
func (p *Plan) InFolders(values Tree) []string {
	names, _ := enabled(p.Applied, values)
	return names
}

// enabled returns the CRDs that values switch on, and whether any of them is unkept.
func enabled(sets []crdSet, values Tree) (names []string, unkept bool) {
	isOn := func(t toggle) bool {
		if value, set := values.lookup(t.Path...); set {
			// An unknown holds, so that a preview shows all that may happen.
			return value == Unknown || Truthy(value) != t.Negated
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

// IsOpen reports whether a value that decides which CRDs the chart has is unknown.
func (p *Plan) IsOpen(values Tree) bool {
	isUnknown := func(t toggle) bool { value, _ := values.lookup(t.Path...); return value == Unknown }
	return values.Root == Unknown || slices.ContainsFunc(slices.Concat(p.Applied, p.Rendered), func(set crdSet) bool {
		return slices.ContainsFunc(slices.Concat(set.When...), isUnknown)
	})
}

// Wanted returns what the plan and the values say of a release. The caller adds the options.
func (p *Plan) Wanted(id ReleaseID, source Source, values Tree) *Wanted {
	w := &Wanted{ID: id, Values: values.Leaves(), KeepOff: p.keepOff(values)}
	if !source.OtherChart {
		w.Chart = p.Name
	}
	for _, set := range p.Rendered {
		w.KnownCRDs = slices.Concat(w.KnownCRDs, set.Names, set.Optional)
	}
	return w
}

// keepOff reports whether the values say in so many words that CRDs are not to be kept.
func (p *Plan) keepOff(values Tree) bool {
	for _, s := range p.Settings {
		if value, _ := values.lookup(s.Path...); s.Keeps && value != Unknown && value != s.Value {
			return true
		}
	}
	return slices.ContainsFunc(values.Leaves(), func(path []string) bool {
		value, _ := values.lookup(path...)
		name := strings.ToLower(strings.Join(path, "."))
		return value == false && strings.Contains(name, "crd") && strings.Contains(name, "keep")
	})
}

// CheckExcluded refuses a pattern that fits none of the chart's CRDs that it could leave out, where those are known.
func (p *Plan) CheckExcluded(patterns []string, source Source) error {
	if source.Other() || p.Apart != "" {
		return nil
	}
	var possible []string
	for _, set := range p.Applied {
		possible = append(possible, set.Names...)
	}
	return CheckExcluded(patterns, possible)
}

// CheckExcluded refuses a pattern that fits none of some CRDs, as a misspelt one does.
func CheckExcluded(patterns, possible []string) (err error) {
	for _, pattern := range patterns {
		if !slices.ContainsFunc(possible, func(name string) bool { return Matches([]string{pattern}, name) }) {
			err = errors.Join(err, fmt.Errorf("ExcludeCrds: %q fits none of the CRDs that the SDK applies itself, which are %q. "+
				"One that a chart's template renders is switched off in the chart's values", pattern, possible))
		}
	}
	return err
}
