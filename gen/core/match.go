package core

import (
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Fits reports whether coreType can express every value of t.
func Fits(t, coreType *model.Type) bool {
	switch {
	case coreType.Kind == model.Any:
		return t.Kind != model.Object
	case t.Kind == model.Any:
		// A quantity may be a number or text. Core types hold it as text.
		return coreType.Kind == model.String && len(t.Accepts) > 1 && t.Accepts[0] == model.String && t.Accepts[len(t.Accepts)-1] <= model.Number
	case t.Kind != coreType.Kind:
		return t.Kind == model.Int && coreType.Kind == model.Number
	case t.Elem != nil:
		return Fits(t.Elem, coreType.Elem)
	case t.Open || t.Named:
		return false
	}
	for _, f := range t.Fields {
		twin := coreType.Field(f.Name)
		if twin == nil || f.GoName != "" && f.GoName != twin.GoName || !Fits(f.Type, twin.Type) {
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

// distinctive is the number of fields from which equal names are no coincidence.
const distinctive = 4

// Match returns the usable core shape that stands for object t in a field of the given name, or nil. Small objects fit
// many types by chance, so the evidence must be either the field's name or a nearly complete, distinctive shape.
func Match(fieldName string, t *model.Type, usable func(*model.Shape) bool) *model.Shape {
	c := load()
	var best *model.Shape
	consider := func(shape *model.Shape, minShare float64) {
		size := len(shape.Type.Fields)
		if len(t.Fields) <= size && float64(len(t.Fields)) >= minShare*float64(size) &&
			(best == nil || size < len(best.Type.Fields)) && usable(shape) && Fits(t, shape.Type) {
			best = shape
		}
	}
	if len(t.Fields) == 0 {
		return nil
	}
	// "podSecurityContext" and "extraVolumes" end in a name that Kubernetes uses.
	for start := range fieldName {
		if start > 0 && (fieldName[start] < 'A' || fieldName[start] > 'Z') {
			continue
		}
		minShare := 1.0
		if start == 0 || len(t.Fields) > 1 {
			minShare = 0.5
		}
		for _, named := range c.byField[strings.ToLower(fieldName[start:start+1])+fieldName[start+1:]] {
			if leaf, _ := named.Leaf(); !genericNames[strings.ToLower(fieldName[start:])] {
				consider(leaf.Shape, minShare)
			}
		}
	}
	if best == nil && (len(t.Fields) >= distinctive || len(t.Fields) > 1 && hasNested(t)) {
		for _, shape := range c.ordered {
			consider(shape, 0.65)
		}
	}
	return best
}

// genericNames say nothing about what a field holds.
var genericNames = map[string]bool{"spec": true, "status": true, "items": true, "metadata": true}

func hasNested(t *model.Type) bool {
	return slices.ContainsFunc(t.Fields, func(f *model.Field) bool { return f.Type.Kind >= model.Object })
}
