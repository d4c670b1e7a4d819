package values

import (
	"slices"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// recursions types the schemas that contain themselves. Where a definition first recurs it is typed once more, from
// the schema alone, since the defaults and templates of one level say nothing of the others. Every later place
// repeats that type.
type recursions struct {
	// typed has the type of each definition. It is nil while that is being worked out.
	typed map[*model.Type]*model.Type
	// waiting has the definition that each later place stands for.
	waiting map[*model.Type]*model.Type
}

// recursion returns the type of a value at which a schema recurs, and nil for any other.
func (r *reader) recursion(e *evidence) *model.Type {
	i := slices.IndexFunc(e.schemas, func(schema *model.Field) bool { return schema.Type.Recurs != nil })
	if i < 0 {
		return nil
	}
	definition := e.schemas[i].Type.Recurs
	if _, begun := r.typed[definition]; begun {
		t := &model.Type{Pos: definition.Pos}
		r.waiting[t] = definition
		return t
	}
	r.typed[definition] = nil
	t := r.typeOf(&evidence{name: e.name, parent: e.parent, elementOf: e.elementOf, sample: true, schemas: []*model.Field{{Type: definition}}})
	r.typed[definition] = t
	return t
}

// finishRecursions gives the later places their types.
func (r *reader) finishRecursions() {
	finished := map[*model.Type]*model.Type{}
	for t, definition := range r.waiting {
		finished[t] = r.repeat(definition, nil)
	}
	for t, repeated := range finished {
		*t = *repeated
	}
}

// repeat returns another type for a definition. outer are those whose lists and maps hold it.
func (r *reader) repeat(definition *model.Type, outer []*model.Type) *model.Type {
	if slices.Contains(outer, definition) {
		r.diags.Warnf(definition.Pos, "this definition contains itself with no object between, so it is untyped where it recurs")
		return &model.Type{Pos: definition.Pos}
	}
	t := r.typed[definition]
	switch leaf := t.Leaf(); {
	case r.waiting[leaf] != nil:
		return t.Nesting().Around(r.repeat(r.waiting[leaf], append(outer, definition)))
	case leaf.Kind == model.Object && leaf.Shape == nil:
		return t.Nesting().Around(&model.Type{Kind: model.Object, Pos: definition.Pos, Open: true, Recurs: leaf})
	}
	return t.Clone()
}
