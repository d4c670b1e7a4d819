package usage

import (
	"slices"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Facts is a set of things that templates do with a value.
type Facts uint16

// The things that a template can do with a value.
const (
	Tested     Facts = 1 << iota // decides a branch
	Mentioned                    // named, as by hasKey or omit, or used in a way that says nothing of its type
	Printed                      // written as text, which suits any scalar
	Text                         // given to a function that takes only strings
	Numeric                      // converted to a number, or used in arithmetic
	Fractional                   // converted to a floating-point number
	Passed                       // handed on whole, as by toYaml
	Ranged                       // looped over, or indexed by a key that is not constant
	AsList                       // given to a function that takes lists
	AsMap                        // given to a function that takes maps
)

// Has reports whether any of the given facts holds.
func (f Facts) Has(any Facts) bool { return f&any != 0 }

// Value is what is known of the chart value at one path.
type Value struct {
	Facts Facts
	// Fields are the keys that templates name.
	Fields map[string]*Value
	// Each stands for every item of a list or entry of a map.
	Each *Value
	// Checked lists the kinds that templates ask about, as with kindIs.
	Checked []model.Kind
	// Literals lists the kinds of the constants that it is compared with or defaults to.
	Literals []model.Kind
	// Peers are the values that it falls back to, stands in for or is merged with.
	Peers []*Value
	Sites []Site

	// parent holds this value under name. An Each has no name.
	parent        *Value
	name          string
	source        *source
	offset, depth int
}

// Steps of a [Site]'s path that are not field names.
const (
	Item   = "[]"
	AnyKey = "*"
)

// Site is a field of a manifest that a value fills.
type Site struct {
	// Kind and APIVersion are the manifest's, where the template spells them out.
	Kind, APIVersion string
	Path             []string
	Form             Form
}

// Form is the way in which a value is written.
type Form uint8

// The ways to write a value.
const (
	Plain      Form = iota // as it is
	Quoted                 // as a string, whatever it was
	Structured             // as YAML or JSON
)

// Used reports whether templates do anything with v or with a value below it.
func (v *Value) Used() bool {
	if v.Facts != 0 {
		return true
	}
	for _, field := range v.Fields {
		if field.Used() {
			return true
		}
	}
	return false
}

// Pos returns where a template first names v.
func (v *Value) Pos() diag.Pos {
	if v.source == nil {
		return diag.Pos{}
	}
	return diag.Pos{File: v.source.name, Line: v.source.line(v.offset)}
}

// path returns the keys that lead to v from the root's values, or nil if v is inside a list or a map's entry.
func (v *Value) path() (keys model.ValuePath) {
	for ; v.parent != nil; v = v.parent {
		if v.name == "" {
			return nil
		}
		keys = append(keys, v.name)
	}
	slices.Reverse(keys)
	return keys
}

// maxSites bounds the sites kept for one value: common labels have hundreds, all alike.
const maxSites = 24

func (v *Value) addSite(site Site) {
	known := slices.ContainsFunc(v.Sites, func(s Site) bool {
		return s.Kind == site.Kind && s.Form == site.Form && slices.Equal(s.Path, site.Path)
	})
	if !known && len(v.Sites) < maxSites {
		v.Sites = append(v.Sites, site)
	}
}

func addOnce[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
