package lower

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/internal/core"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// walker lists a module's paths, gives core shapes to the objects that have one, and numbers every object's structure.
type walker struct {
	module *model.Module
	wasOwn func(module *model.Module, path string) bool
	// structures maps the spelling of each distinct object to its number.
	structures map[string]int
	// belowCore marks the fields inside a core shape.
	belowCore map[*model.Field]bool
	// own numbers the objects so far that are no core type, and repeated marks those that recur.
	own      map[*model.Type]int
	repeated map[*model.Type]bool
}

// fields walks the fields of the object at a path, and returns text that is equal for equal fields.
// coreType is the core type that stands for that object, if any.
func (w *walker) fields(object *model.Type, at model.Path, coreType *model.Type) string {
	var spelling strings.Builder
	for _, f := range object.Fields {
		fmt.Fprintf(&spelling, "%q %t %s;", f.Name, f.Required, w.field(object, f, at, coreType))
	}
	return spelling.String()
}

// field walks one field of the owner, which is at parent, and returns the spelling of its type.
func (w *walker) field(owner *model.Type, f *model.Field, parent model.Path, coreOwner *model.Type) string {
	if coreOwner != nil && f.Name == "metadata" && f.Type.Kind == model.Map {
		f.Type = core.Metadata().Clone()
	}
	t, nesting := f.Type.Leaf(), f.Type.Nesting().Suffix()
	if t.Recurs != nil && w.own[t.Recurs] == 0 {
		// An override has replaced the object that recurs here.
		*t = *model.FreeForm(t.Pos)
		return w.field(owner, f, parent, coreOwner)
	} else if t.Recurs != nil {
		w.module.Recursions, w.repeated[t.Recurs] = append(w.module.Recursions, f), true
		return nesting + w.spell(t.Recurs)
	}
	if t.Kind != model.Object && len(t.Enum) == 0 {
		return nesting + t.Kind.String() + t.Accepted("|")
	}
	at := model.Path{
		Text: model.JoinPath(parent.Text, f.Name), Field: f, Owner: owner,
		Resource: parent.Resource, Top: cmp.Or(parent.Top, f), Depth: parent.Depth + 1,
	}
	w.module.Paths = append(w.module.Paths, at)
	if t.Kind != model.Object {
		return fmt.Sprint(nesting, t.Kind, slices.Sorted(slices.Values(t.Enum)))
	}

	if coreOwner != nil {
		w.belowCore[f] = true
	}
	var spelling string
	if t.Shape = w.coreShape(at, coreOwner); t.Shape != nil {
		// Lowering took a chart's own object for this core type, and no value of a chart is required.
		t.Partial = t.Partial || at.Resource == nil && coreOwner == nil && demandsMore(t.Shape.Type, t)
		w.fields(t, at, t.Shape.Type)
		spelling = t.Shape.ID()
	} else {
		w.own[t] = len(w.own) + 1
		if spelling = w.fields(t, at, nil); t.Named {
			spelling += t.Name
		}
	}
	spelling += strconv.FormatBool(t.Open)
	if w.structures[spelling] == 0 {
		w.structures[spelling] = len(w.structures) + 1
	}
	t.Structure = w.structures[spelling]
	return nesting + w.spell(t)
}

// spell returns text that is equal for equal objects. One that recurs is needed before its structure is known.
func (w *walker) spell(object *model.Type) string {
	if w.repeated[object] {
		return "object " + strconv.Itoa(w.own[object])
	}
	return strconv.Itoa(object.Structure)
}

// demandsMore reports whether a core type, or an object nested in it, requires a field that is optional in t.
func demandsMore(coreType, t *model.Type) bool {
	return slices.ContainsFunc(t.Fields, func(f *model.Field) bool {
		twin := coreType.Field(f.Name)
		return twin != nil && (twin.Required && !f.Required || demandsMore(twin.Type, f.Type))
	})
}

// coreShape returns the core type that stands for the object at a path, or nil.
func (w *walker) coreShape(at model.Path, coreOwner *model.Type) *model.Shape {
	f := at.Field
	if coreOwner != nil {
		if twin := coreOwner.Field(f.Name); twin != nil {
			return twin.Type.Leaf().Shape
		}
	}
	t, nesting := f.Type.Leaf(), f.Type.Nesting()
	// Tools and docs know a kind's own spec and status by their names.
	if at.Depth == 1 && at.Resource != nil && (f.Name == "spec" || f.Name == "status") && t.Shape == nil {
		return nil
	}
	hasForm := func(shape *model.Shape) bool {
		return len(nesting) == 0 && shape.Ptr || shape.Collection(nesting) != ""
	}
	if t.Shape == nil {
		if match := core.Match(f.Name, t, hasForm); match != nil && !w.wasOwn(w.module, at.Text) {
			return match
		}
		return nil
	}
	if hasForm(t.Shape) {
		return t.Shape
	}
	return nil
}
