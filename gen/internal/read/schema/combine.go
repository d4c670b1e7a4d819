package schema

import (
	"cmp"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

func unconstrained(t *model.Type) bool { return t.Kind == model.Any && t.Accepts == nil }

// intersect narrows f by another schema that its value must also fit.
func intersect(f, other *model.Field) {
	f.Description = cmp.Or(f.Description, other.Description)
	f.Default = cmp.Or(f.Default, other.Default)
	f.Deprecated = f.Deprecated || other.Deprecated
	f.Required = f.Required || other.Required
	f.Type = narrower(f.Type, other.Type)
}

func narrower(a, b *model.Type) *model.Type {
	switch {
	// A value that must fit a definition and more fits the definition.
	case a.Recurs != nil && b.Kind != model.Object:
	case b.Recurs != nil && a.Kind != model.Object:
		return b
	case a.Recurs != nil, b.Recurs != nil:
		if a.Recurs != nil {
			a = b
		}
		a.Open = a.Open || !a.Exact // for the definition's own fields
	case unconstrained(a), slices.Contains(a.Accepts, b.Kind), a.Kind == model.Map && b.Kind == model.Object && unconstrained(a.Elem):
		b.Rules = cmp.Or(a.Rules, b.Rules)
		return b
	case a.Kind != b.Kind:
	case a.Kind == model.Object:
		for _, f := range a.Fields {
			if twin := b.Field(f.Name); twin != nil {
				intersect(f, twin)
			}
		}
		addMissing(a, b)
		a.Open = a.Open || b.Open
	case a.Elem != nil:
		a.Elem = narrower(a.Elem, b.Elem)
	case a.Enum == nil:
		a.Enum = b.Enum
	}
	return a
}

// addMissing gives t those fields of other that it lacks.
func addMissing(t, other *model.Type) {
	t.Fields = append(t.Fields, slices.DeleteFunc(slices.Clone(other.Fields), func(f *model.Field) bool { return t.Field(f.Name) != nil })...)
	t.SortFields()
}

// alternatives applies anyOf or oneOf to f. Beside a type they mostly say which fields go together, which no SDK
// type can hold; what they add is fields.
func (r *reader) alternatives(f *model.Field, branches openapi3.SchemaRefs) {
	var options []*model.Type
	nullable := false
	for _, branch := range branches {
		if branch.Value.Type.Is("null") {
			nullable = true
		} else {
			options = append(options, r.field(branch).Type)
		}
	}
	switch {
	case len(options) == 0:
	case f.Type.Kind == model.Object:
		options = slices.DeleteFunc(options, func(t *model.Type) bool {
			t.Fields = slices.DeleteFunc(t.Fields, func(field *model.Field) bool { return f.Type.Field(field.Name) != nil })
			return len(t.Fields) == 0
		})
		if len(options) > 0 {
			addMissing(f.Type, r.union(append(options, &model.Type{Kind: model.Object})))
		}
	case f.Type.Kind == model.Map:
		// A branch may only constrain some keys of a map that takes any.
		if either := r.union(options); either.Kind == model.Object {
			either.Open, either.Exact = true, false
			f.Type = narrower(f.Type, either)
		}
	default:
		f.Type = narrower(f.Type, r.union(options))
	}
	f.Type.Nullable = f.Type.Nullable || nullable
}

// union returns the narrowest type that takes the values of every option.
func (r *reader) union(options []*model.Type) *model.Type {
	t := options[0]
	for _, other := range options[1:] {
		nullable := t.Nullable || other.Nullable
		t = r.wider(t, other)
		t.Nullable, t.Rules = nullable, nil
	}
	return t
}

func (r *reader) wider(a, b *model.Type) *model.Type {
	if a.Kind > b.Kind {
		a, b = b, a
	}
	if a.Recurs != b.Recurs {
		r.forgetRecursion(a)
		r.forgetRecursion(b)
	}
	switch {
	case unconstrained(a):
		return a
	case unconstrained(b):
		return b
	case a.Kind == model.Object && b.Kind == model.Object:
		for _, f := range a.Fields {
			twin := b.Field(f.Name)
			if f.Required = f.Required && twin != nil && twin.Required; twin != nil {
				f.Type = r.union([]*model.Type{f.Type, twin.Type})
			}
		}
		optional(b)
		b.Fields = slices.DeleteFunc(b.Fields, func(f *model.Field) bool { return a.Field(f.Name) != nil })
		addMissing(a, b)
		a.Open, a.Exact = a.Open || b.Open, a.Exact && b.Exact
		return a
	case a.Kind == model.Object && b.Kind == model.Map:
		optional(a)
		a.Open, a.Exact = true, false
		return a
	case a.Kind == b.Kind && a.Elem != nil:
		a.Elem = r.union([]*model.Type{a.Elem, b.Elem})
		return a
	case a.Kind == b.Kind && a.Kind != model.Any, a.Kind == model.Int && b.Kind == model.Number:
		if a.Enum == nil || b.Enum == nil {
			b.Enum = nil
		} else {
			b.Enum = distinct(slices.Concat(a.Enum, b.Enum))
		}
		return b
	}
	return &model.Type{Pos: a.Pos, Accepts: slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.kinds(a), r.kinds(b)))))}
}

// kinds returns what t adds to a union of unlike types, which cannot hold fields.
func (r *reader) kinds(t *model.Type) []model.Kind {
	if leaf := t.Leaf(); len(leaf.Fields) > 0 {
		r.diags.Warnf(leaf.Pos, "this object is one of several unlike alternatives, so its fields are untyped")
	}
	switch t.Kind {
	case model.Any:
		return t.Accepts
	case model.Object:
		return []model.Kind{model.Map}
	default:
		return []model.Kind{t.Kind}
	}
}

func optional(t *model.Type) {
	for _, f := range t.Fields {
		f.Required = false
	}
}

// distinct drops repeats and keeps the order.
func distinct(values []model.Literal) []model.Literal {
	seen := make(map[model.Literal]bool, len(values))
	return slices.DeleteFunc(values, func(value model.Literal) bool {
		repeat := seen[value]
		seen[value] = true
		return repeat
	})
}
