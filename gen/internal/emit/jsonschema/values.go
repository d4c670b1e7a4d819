package jsonschema

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// valuesSchema describes a user's values file. That lies over the chart's defaults, so nothing in it is required, and
// a null anywhere removes a default.
func valuesSchema(chart *model.Chart) *schema {
	m := &fromModel{definitions: map[string]*schema{}}
	s := m.schema(chart.Values, false).orNull()
	s.Title, s.Description, s.Definitions = "The values of "+chart.Name+" "+chart.Version, chart.Description, m.definitions
	return s
}

// fromModel turns the model's types into schemas.
type fromModel struct {
	// definitions, unless nil, gets the core types, which are large and repeat.
	definitions map[string]*schema
}

var typeNames = map[model.Kind]string{
	model.String: "string", model.Int: "integer", model.Number: "number", model.Bool: "boolean",
	model.Object: "object", model.Map: "object", model.List: "array",
}

// schema translates t. inCore is set below a core type among a chart's values.
func (m *fromModel) schema(t *model.Type, inCore bool) *schema {
	s := &schema{}
	for _, kind := range append([]model.Kind{t.Kind}, t.Accepts...) {
		if name := typeNames[kind]; name != "" && !slices.Contains(s.Type, name) {
			s.Type = append(s.Type, name)
		}
	}
	// A template may put a number in quotes itself.
	if t.Kind == model.String && (t.Quantity || inCore) {
		s.Type = append(s.Type, "number")
	}
	for _, member := range t.Enum {
		s.Enum = append(s.Enum, json.RawMessage(member))
	}
	s.rules(t)
	switch t.Kind {
	case model.List:
		s.Items = m.schema(t.Elem, inCore)
	case model.Map:
		s.AdditionalProperties = m.schema(t.Elem, inCore).orNull()
	case model.Object:
		isShared := t.Shape.IsCore() && m.definitions != nil
		if m.fields(s, t, inCore || isShared); isShared {
			return m.define(t.Shape.Name, s.orNull())
		}
	default:
	}
	return s
}

func (m *fromModel) fields(s *schema, t *model.Type, inCore bool) {
	s.Properties = map[string]*schema{}
	for _, f := range t.Fields {
		field := m.schema(f.Type, inCore).orNull()
		field.Description, field.Default = f.Description, json.RawMessage(f.Default)
		if f.Deprecated {
			field.DeprecationMessage = f.Name + " is deprecated."
		}
		s.Properties[f.Name] = field
	}
	if !t.TakesOthers() {
		s.AdditionalProperties = false
	}
}

// define returns a reference to s. It is wrapped, since draft 7 ignores a description beside a $ref.
func (m *fromModel) define(name string, s *schema) *schema {
	key := name
	for n := 2; m.definitions[key] != nil && !reflect.DeepEqual(m.definitions[key], s); n++ {
		key = name + strconv.Itoa(n)
	}
	m.definitions[key] = s
	return &schema{AllOf: []*schema{{Ref: "#/definitions/" + key}}}
}

// rules adds the bounds of the chart's own schema. Those of a map count the defaults' keys too, so they are left out.
func (s *schema) rules(t *model.Type) {
	if t.Rules == nil {
		return
	}
	length := func(bound *float64) *int64 {
		if bound == nil {
			return nil
		}
		return new(int64(*bound))
	}
	switch r := t.Rules; t.Kind {
	case model.Int, model.Number:
		s.bound(r.Min, r.Max, r.ExclusiveMin, r.ExclusiveMax)
	case model.String:
		s.MinLength, s.MaxLength, s.Pattern = length(r.Min), length(r.Max), portable(r.Pattern)
	case model.List:
		s.MinItems, s.MaxItems = length(r.Min), length(r.Max)
	default:
	}
}
