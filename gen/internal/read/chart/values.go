package chart

import (
	"maps"
	"reflect"
	"slices"
	gotemplate "text/template"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// table is chart values, in the form that Helm takes. Tables are shared, and so never modified.
type table = map[string]any

func lookup(values table, path model.ValuePath) (value any, found bool) {
	value = values
	for _, key := range path {
		parent, _ := value.(table)
		if value, found = parent[key]; !found {
			return nil, false
		}
	}
	return value, true
}

func with(values table, path model.ValuePath, value any) table {
	copied := table{}
	maps.Copy(copied, values)
	if len(path) > 1 {
		child, _ := values[path[0]].(table)
		value = with(child, path[1:], value)
	}
	copied[path[0]] = value
	return copied
}

// without removes a value, and the tables that this leaves empty.
func without(values table, path model.ValuePath) table {
	if _, found := lookup(values, path); !found {
		return values
	}
	copied := maps.Clone(values)
	delete(copied, path[0])
	if child, isTable := values[path[0]].(table); isTable && len(path) > 1 {
		if rest := without(child, path[1:]); len(rest) > 0 {
			copied[path[0]] = rest
		}
	}
	return copied
}

// settle adds the settings that values leave open, as an SDK does at run time.
func settle(values table, settings []model.Setting) table {
	settled := values
	for _, s := range settings {
		if !slices.ContainsFunc(s.Unless, func(path model.ValuePath) bool { _, set := lookup(values, path); return set }) {
			settled = with(settled, s.Path, s.Value)
		}
	}
	return settled
}

func holds(condition model.Condition, values table) bool {
	return slices.ContainsFunc(condition, func(s model.Switch) bool {
		if value, set := lookup(values, s.Path); set {
			return truthy(value) != s.Negated
		}
		return s.Default
	})
}

func truthy(value any) bool {
	truth, _ := gotemplate.IsTrue(value)
	return truth
}

// addSet appends a set, or adds its names to one that the same values govern.
func addSet(sets []model.CRDSet, set model.CRDSet) []model.CRDSet {
	for i, other := range sets {
		if other.Unkept == set.Unkept && reflect.DeepEqual(other.When, set.When) {
			sets[i].Names, sets[i].Optional = append(other.Names, set.Names...), append(other.Optional, set.Optional...)
			return sets
		}
	}
	return append(sets, set)
}

// distinct sorts paths and drops repeats.
func distinct(paths []model.ValuePath) []model.ValuePath {
	slices.SortFunc(paths, slices.Compare)
	return slices.CompactFunc(paths, slices.Equal)
}

func below(prefix model.ValuePath, keys ...string) model.ValuePath {
	return slices.Concat(prefix, keys)
}
