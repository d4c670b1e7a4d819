package schema

import (
	"slices"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// enter starts on the target of a reference. The function that it returns is for when f is whole.
func (r *reader) enter(ref *openapi3.SchemaRef, f *model.Field) (leave func()) {
	before := r.recursions
	r.entered[ref] = nil
	r.depth++
	return func() {
		r.depth--
		keep := r.once && r.recursions > before
		if keep || r.entered[ref] != nil && r.expanded < MaxExpanded {
			// A copy, because the keywords beside the reference go on to change f.
			*r.definition(ref) = *f.Type.Clone()
		}
		if !keep {
			delete(r.entered, ref)
		}
	}
}

func (r *reader) definition(ref *openapi3.SchemaRef) *model.Type {
	if r.entered[ref] == nil {
		r.entered[ref] = &model.Type{}
	}
	return r.entered[ref]
}

// recursion returns the type of a reference to a definition from inside it.
func (r *reader) recursion(ref *openapi3.SchemaRef) *model.Type {
	r.recursions++
	r.withinLimits(ref.Value)
	t := untyped(ref.Value)
	if r.values {
		t.Recurs = r.definition(ref)
	} else {
		r.diags.Warnf(t.Pos, "%q refers to itself, so it is untyped where it recurs", ref.Ref)
	}
	return t
}

func untyped(s *openapi3.Schema) *model.Type {
	if slices.Equal(typesOf(s), []string{"object"}) {
		return model.FreeForm(position(s))
	}
	return &model.Type{Pos: position(s)}
}

// forgetRecursion leaves a recursion untyped, because it is combined with another type.
func (r *reader) forgetRecursion(t *model.Type) {
	if t.Recurs != nil {
		t.Recurs = nil
		r.diags.Warnf(t.Pos, "this definition recurs as one of several alternatives, and is untyped there")
	}
}
