package schema

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// The Kubernetes extensions that bear on a type. They are kept in Schema.Extensions.
const (
	intOrString      = "x-kubernetes-int-or-string"
	preserveUnknown  = "x-kubernetes-preserve-unknown-fields"
	embeddedResource = "x-kubernetes-embedded-resource"
	validations      = "x-kubernetes-validations"
)

// conditional is the key in Schema.Extensions of the schemas that hold for some values only, such as "then".
const conditional = "conditional"

var typeNames = []string{"array", "boolean", "integer", "null", "number", "object", "string"}

// decoder fills kin-openapi's schemas from nodes. That library's own loader would lose the positions, and wants
// a whole OpenAPI document.
type decoder struct {
	*Document
	// load is nil where references may not leave the document.
	load  Loader
	diags *diag.List
	// referred says that a $ref has led here from another document. Its flaws only warn, since it may be a stranger's.
	referred bool
	// targets holds the schemas that a $ref has led to, so that a recursive one ends.
	targets map[*yaml.Node]*openapi3.SchemaRef
}

func (d *decoder) errorf(at *yaml.Node, format string, args ...any) {
	if d.referred {
		d.diags.Warnf(yamldoc.Pos(d.File, at), format+"; it is passed over", args...)
		return
	}
	d.diags.Errorf(yamldoc.Pos(d.File, at), format, args...)
}

func (d *decoder) schema(node *yaml.Node) *openapi3.SchemaRef {
	ref := &openapi3.SchemaRef{}
	d.fill(ref, node)
	return ref
}

func (d *decoder) fill(ref *openapi3.SchemaRef, node *yaml.Node) {
	s := &openapi3.Schema{Origin: &openapi3.Origin{Key: &openapi3.Location{File: d.File, Line: node.Line, Column: node.Column}}}
	ref.Value = s
	if _, isBool := yamldoc.Bool(node); node.Kind != yaml.MappingNode && !isBool && !yamldoc.IsNull(node) {
		d.errorf(node, "a schema must be a mapping")
	}
	for key, value := range yamldoc.Pairs(node) {
		if !yamldoc.IsNull(value) {
			d.structure(s, key.Value, value)
			d.annotation(s, key.Value, value)
			d.condition(s, key.Value, value)
		}
	}
}

// structure reads a keyword that says what type a value has.
func (d *decoder) structure(s *openapi3.Schema, keyword string, value *yaml.Node) {
	switch keyword {
	case "type":
		s.Type = d.types(value)
	case "properties":
		s.Properties = d.named(keyword, value)
	case "patternProperties":
		s.PatternProperties = d.named(keyword, value)
	case "additionalProperties":
		if allowed, isBool := yamldoc.Bool(value); isBool {
			s.AdditionalProperties.Has = &allowed
		} else {
			s.AdditionalProperties.Schema = d.schema(value)
		}
	case "items", "prefixItems":
		if value.Kind == yaml.SequenceNode {
			s.PrefixItems = d.list(keyword, value)
		} else {
			s.Items = d.schema(value)
		}
	case "allOf":
		s.AllOf = append(s.AllOf, d.list(keyword, value)...)
	case "anyOf":
		s.AnyOf = d.list(keyword, value)
	case "oneOf":
		s.OneOf = d.list(keyword, value)
	case "$ref":
		// Beside other keywords, a reference means the same as one more entry of allOf.
		if target := d.reference(value); target != nil {
			s.AllOf = append(s.AllOf, target)
		}
	case "required":
		for _, name := range value.Content {
			s.Required = append(s.Required, name.Value)
		}
	case "enum":
		for _, member := range d.items(keyword, value) {
			s.Enum = append(s.Enum, json.RawMessage(yamldoc.JSON(member)))
		}
	case "const":
		s.Enum = []any{json.RawMessage(yamldoc.JSON(value))}
	case "nullable":
		s.Nullable, _ = yamldoc.Bool(value)
	case intOrString, preserveUnknown, embeddedResource:
		if on, _ := yamldoc.Bool(value); on {
			extend(s, keyword, true)
		}
	}
}

// annotation reads a keyword that documents or constrains a value.
func (d *decoder) annotation(s *openapi3.Schema, keyword string, value *yaml.Node) {
	switch keyword {
	case "description":
		s.Description = value.Value
	case "default":
		s.Default = json.RawMessage(yamldoc.JSON(value))
	case "deprecated":
		s.Deprecated, _ = yamldoc.Bool(value)
	case "pattern":
		s.Pattern = value.Value
	case "format":
		s.Format = value.Value
	case "minimum", "minLength", "minItems", "minProperties":
		s.Min = d.number(keyword, value)
	case "maximum", "maxLength", "maxItems", "maxProperties":
		s.Max = d.number(keyword, value)
	case "exclusiveMinimum":
		s.ExclusiveMin = d.bound(keyword, value)
	case "exclusiveMaximum":
		s.ExclusiveMax = d.bound(keyword, value)
	case validations:
		var rules []string
		for _, rule := range d.items(keyword, value) {
			rules = append(rules, yamldoc.Text(rule, "rule"))
		}
		extend(s, keyword, rules)
	}
}

func extend(s *openapi3.Schema, keyword string, value any) {
	if s.Extensions == nil {
		s.Extensions = map[string]any{}
	}
	s.Extensions[keyword] = value
}

func (d *decoder) types(value *yaml.Node) *openapi3.Types {
	names := value.Content
	if value.Kind != yaml.SequenceNode {
		names = []*yaml.Node{value}
	}
	var types openapi3.Types
	for _, name := range names {
		if slices.Contains(typeNames, name.Value) {
			types = append(types, name.Value)
		} else {
			d.errorf(name, "unknown type %q; expected one of %s", name.Value, strings.Join(typeNames, ", "))
		}
	}
	return &types
}

func (d *decoder) named(keyword string, value *yaml.Node) openapi3.Schemas {
	if value.Kind != yaml.MappingNode {
		d.errorf(value, "%s must be a mapping", keyword)
	}
	schemas := make(openapi3.Schemas, len(value.Content)/2)
	for name, property := range yamldoc.Pairs(value) {
		schemas[name.Value] = d.schema(property)
	}
	return schemas
}

func (d *decoder) items(keyword string, value *yaml.Node) []*yaml.Node {
	if value.Kind != yaml.SequenceNode {
		d.errorf(value, "%s must be a list", keyword)
	}
	return yamldoc.Items(value)
}

func (d *decoder) list(keyword string, value *yaml.Node) (schemas openapi3.SchemaRefs) {
	for _, item := range d.items(keyword, value) {
		schemas = append(schemas, d.schema(item))
	}
	return schemas
}

func (d *decoder) number(keyword string, value *yaml.Node) *float64 {
	var number float64
	if value.Decode(&number) != nil {
		d.errorf(value, "%s must be a number", keyword)
	}
	return &number
}

// bound reads draft 4's flag, or the later drafts' number.
func (d *decoder) bound(keyword string, value *yaml.Node) openapi3.ExclusiveBound {
	if on, isBool := yamldoc.Bool(value); isBool {
		return openapi3.ExclusiveBound{Bool: &on}
	}
	return openapi3.ExclusiveBound{Value: d.number(keyword, value)}
}
