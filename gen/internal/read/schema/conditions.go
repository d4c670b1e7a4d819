package schema

import (
	"maps"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"
	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// condition reads a keyword of a chart's schema that holds for some values only.
func (d *decoder) condition(s *openapi3.Schema, keyword string, value *yaml.Node) {
	if d.load == nil {
		return
	}
	add := func(schema *openapi3.SchemaRef) {
		others, _ := s.Extensions[conditional].(openapi3.SchemaRefs)
		extend(s, conditional, append(others, schema))
	}
	switch keyword {
	case "then", "else":
		add(d.schema(value))
	case "dependencies", "dependentRequired", "dependentSchemas":
		for _, dependent := range yamldoc.Pairs(value) {
			if dependent.Kind != yaml.SequenceNode {
				add(d.schema(dependent))
				continue
			}
			names := &openapi3.Schema{Origin: s.Origin}
			d.structure(names, "required", dependent)
			add(&openapi3.SchemaRef{Value: names})
		}
	}
}

// addNamed gives t the keys that s requires or describes only for some values, and with all, its other keys too.
// They are untyped, since other values need not follow what s says of them.
func addNamed(t *model.Type, s *openapi3.Schema, all bool, seen map[*openapi3.Schema]bool) {
	if seen[s] || t.Recurs != nil {
		return
	}
	seen[s] = true
	if all && (t.Kind == model.Object || t.Kind == model.Map) {
		for _, name := range s.Required {
			addUntyped(t, name, s)
		}
		for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
			addUntyped(t, name, s.Properties[name].Value)
			addNamed(t.Field(name).Type, s.Properties[name].Value, true, seen)
		}
	}
	for _, part := range s.AllOf {
		addNamed(t, part.Value, all, seen)
	}
	conditions, _ := s.Extensions[conditional].(openapi3.SchemaRefs)
	for _, branches := range []openapi3.SchemaRefs{conditions, s.AnyOf, s.OneOf} {
		for _, branch := range branches {
			addNamed(t, branch.Value, true, seen)
		}
	}
}

func addUntyped(t *model.Type, name string, s *openapi3.Schema) {
	addMissing(t, &model.Type{Fields: []*model.Field{{Name: name, Type: &model.Type{Pos: position(s)}}}})
}
