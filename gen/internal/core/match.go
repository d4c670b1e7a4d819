package core

import (
	"slices"
	"strings"
	"unicode"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// fits reports whether coreType can express every value of t.
func fits(t, coreType *model.Type) bool {
	switch {
	case coreType.Kind == model.Any:
		return t.Kind != model.Object
	case t.Kind == model.Any:
		// A quantity may be a number or text. Core types hold it as text.
		return coreType.Kind == model.String && len(t.Accepts) > 1 && t.Accepts[0] == model.String && t.Accepts[len(t.Accepts)-1] <= model.Number
	case coreType.Name == Metadata().Name && t.Kind == model.Map:
		// A CRD leaves the metadata of a template undeclared.
		return t.Elem.Kind == model.Any
	case t.Kind != coreType.Kind:
		return t.Kind == model.Int && coreType.Kind == model.Number
	case t.Elem != nil:
		return fits(t.Elem, coreType.Elem)
	case t.Open || t.Named:
		return false
	}
	for _, f := range t.Fields {
		twin := coreType.Field(f.Name)
		if twin == nil || f.GoName != "" && f.GoName != twin.GoName || !fits(f.Type, twin.Type) {
			return false
		}
		// The core type would let the user forget this field.
		if f.Required && !twin.Required && twin.Type.Elem == nil && twin.Type.Kind != model.Any {
			return false
		}
	}
	// The core type would demand a field that the schema does not have.
	return !slices.ContainsFunc(coreType.Fields, func(twin *model.Field) bool { return twin.Required && t.Field(twin.Name) == nil })
}

// Match returns the usable core shape that stands for object t in a field of the given name, or nil. Small objects
// fit many types by chance, so it also takes either the field's name or a distinctive shape as evidence.
func Match(fieldName string, t *model.Type, usable func(*model.Shape) bool) *model.Shape {
	c := load()
	var best *model.Shape
	consider := func(shape *model.Shape) {
		// The workload APIs repeat one condition under many names, none of which suits a custom resource.
		misleading := strings.HasSuffix(shape.Name, "Condition") && shape.Name != "Condition"
		if (best == nil || len(shape.Type.Fields) < len(best.Type.Fields)) && covers(t, shape.Type) && !misleading && usable(shape) && fits(t, shape.Type) {
			best = shape
		}
	}
	// "podSecurityContext" and "extraVolumes" end in a name that Kubernetes uses.
	for start, letter := range fieldName {
		if start > 0 && !unicode.IsUpper(letter) {
			continue
		}
		if name := strings.ToLower(fieldName[start:start+1]) + fieldName[start+1:]; !genericNames[name] {
			for _, named := range c.byField[name] {
				leaf := named.Leaf()
				consider(leaf.Shape)
			}
		}
	}
	if best != nil || len(t.Fields) < 2 {
		return best
	}
	const distinctive = 4
	nests := slices.ContainsFunc(t.Fields, func(f *model.Field) bool { return f.Type.Kind >= model.Object })
	for _, shape := range c.ordered {
		common := shape.Module.Path == "core/v1" || shape.Module.Path == "meta/v1"
		if len(t.Fields) >= distinctive || nests && common && len(t.Fields) == len(shape.Type.Fields) {
			consider(shape)
		}
	}
	return best
}

// genericNames say nothing about what a field holds.
var genericNames = map[string]bool{"spec": true, "status": true, "items": true, "metadata": true}

// covers reports whether t, at every level, has most of coreType's fields. A schema may lag some Kubernetes releases
// behind; one that lacks more is narrow on purpose, and the core type would offer what the server refuses.
func covers(t, coreType *model.Type) bool {
	have, all := len(t.Fields), len(coreType.Fields)
	if have > all || have < all && (have < 2 || 2*have < all) {
		return false
	}
	return !slices.ContainsFunc(t.Fields, func(f *model.Field) bool {
		twin := coreType.Field(f.Name)
		if twin == nil {
			return true
		}
		inner := f.Type.Leaf()
		twinInner := twin.Type.Leaf()
		return inner.Kind == model.Object && f.Name != "metadata" && !covers(inner, twinInner)
	})
}
