// Package schema is the one step from a schema to the model, for the OpenAPI schemas of CRDs and for values schemas
// of JSON Schema drafts 4 to 2020-12. Start at [Read].
package schema

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// MaxExpanded bounds the schemas that one document's references may expand to.
const MaxExpanded = 500_000

// Read returns the value that root describes, as a field with no name. References are resolved against root.
func Read(file string, root *yaml.Node, diags *diag.List) *model.Field {
	return newReader(diags).field(decode(&Document{File: file, Root: root}, nil, diags))
}

// ReadValues is [Read] for the schema of a chart, whose references may lead to other documents. A key that it only
// requires becomes a field, even of a Map. Where a definition contains itself, the type is free-form and its Recurs
// is the whole definition, of whatever kind.
func ReadValues(document *Document, load Loader, diags *diag.List) *model.Field {
	root := decode(document, load, diags)
	// Definitions that all contain one another expand to every order of them, so a second attempt expands each once.
	for once := false; ; once = true {
		var attempt diag.List
		r := newReader(&attempt)
		r.values, r.once = true, once
		f := r.field(root)
		if r.expanded >= MaxExpanded && r.recursions > 0 && !once {
			continue
		}
		diags.Add(attempt.Err())
		diags.Add(diag.Errors(attempt.Warnings()))
		return f
	}
}

func decode(document *Document, load Loader, diags *diag.List) *openapi3.SchemaRef {
	ref := &openapi3.SchemaRef{Ref: "#"}
	d := decoder{Document: document, load: load, diags: diags, targets: map[*yaml.Node]*openapi3.SchemaRef{document.Root: ref}}
	d.fill(ref, document.Root)
	return ref
}

type reader struct {
	diags *diag.List
	// values is set for a chart's schema.
	values bool
	// entered holds the reference targets on the way to the current schema, and with once the earlier ones that
	// recur. Each has the type that it will have when it is whole, or nil until that is asked for.
	entered map[*openapi3.SchemaRef]*model.Type
	once    bool

	expanded, recursions, depth int
}

func newReader(diags *diag.List) *reader {
	return &reader{diags: diags, entered: map[*openapi3.SchemaRef]*model.Type{}}
}

func position(s *openapi3.Schema) diag.Pos {
	return diag.Pos{File: s.Origin.Key.File, Line: s.Origin.Key.Line, Column: s.Origin.Key.Column}
}

func (r *reader) field(ref *openapi3.SchemaRef) *model.Field {
	s := ref.Value
	f := &model.Field{Description: strings.TrimSpace(s.Description), Deprecated: s.Deprecated, Default: literal(s.Default)}
	f.Deprecated = f.Deprecated || saysDeprecated(f.Description)
	if _, recurs := r.entered[ref]; recurs {
		f.Type = r.recursion(ref)
		return f
	}
	if !r.withinLimits(s) {
		f.Type = untyped(s)
		return f
	}
	if ref.Ref != "" {
		defer r.enter(ref, f)()
	}

	f.Type = r.own(s)
	for _, part := range s.AllOf {
		intersect(f, r.field(part))
	}
	for _, branches := range []openapi3.SchemaRefs{s.AnyOf, s.OneOf} {
		if len(branches) > 0 && s.Extensions[intOrString] == nil {
			r.alternatives(f, branches)
		}
	}
	for _, part := range append(openapi3.SchemaRefs{ref}, s.AllOf...) {
		for _, name := range part.Value.Required {
			if required := f.Type.Field(name); required != nil {
				required.Required = required.Default == ""
			} else if r.values && (f.Type.Kind == model.Object || f.Type.Kind == model.Map) {
				addUntyped(f.Type, name, s)
			}
		}
	}
	if r.values && (f.Type.Kind == model.Object || f.Type.Kind == model.Map) {
		addNamed(f.Type, s, false, map[*openapi3.Schema]bool{})
	}
	return f
}

func (r *reader) withinLimits(s *openapi3.Schema) bool {
	if r.expanded++; r.expanded == MaxExpanded {
		r.diags.Errorf(position(s), "references expand to more than the limit of %d schemas", MaxExpanded)
	} else if r.expanded < MaxExpanded && r.depth > yamldoc.MaxDepth {
		r.diags.Errorf(position(s), "references nest deeper than the limit of %d levels", yamldoc.MaxDepth)
	}
	return r.expanded < MaxExpanded && r.depth <= yamldoc.MaxDepth
}

// own returns the type that a schema's own keywords give, apart from allOf, anyOf and oneOf.
func (r *reader) own(s *openapi3.Schema) *model.Type {
	if s.Extensions[intOrString] != nil {
		t := model.IntOrString(position(s))
		t.Nullable, t.Rules = s.Nullable, rules(s)
		return t
	}
	t := &model.Type{Pos: position(s)}
	var options []*model.Type
	for _, name := range typesOf(s) {
		if name != "null" {
			options = append(options, r.ofType(s, name))
		}
	}
	if len(options) > 0 {
		t = r.union(options)
	}
	t.Nullable = s.Nullable || slices.Contains(s.Type.Slice(), "null")
	t.Rules = rules(s)
	return t
}

// typesOf returns the types that a schema declares, or else those that its keywords imply.
func typesOf(s *openapi3.Schema) []string {
	switch {
	case s.Type != nil:
		return s.Type.Slice()
	case len(s.Properties)+len(s.PatternProperties) > 0 || s.AdditionalProperties.Schema != nil || s.Extensions[embeddedResource] != nil:
		return []string{"object"}
	case s.Items != nil || s.PrefixItems != nil:
		return []string{"array"}
	}
	var implied []string
	for _, member := range s.Enum {
		implied = append(implied, typeOfLiteral(literal(member)))
	}
	slices.Sort(implied)
	return slices.Compact(implied)
}

var scalarKinds = map[string]model.Kind{"string": model.String, "integer": model.Int, "number": model.Number, "boolean": model.Bool}

func (r *reader) ofType(s *openapi3.Schema, name string) *model.Type {
	t := &model.Type{Kind: scalarKinds[name], Pos: position(s)}
	switch name {
	case "object":
		return r.object(s)
	case "array":
		t.Kind, t.Elem = model.List, r.oneOf(s, append(slices.Clip(s.PrefixItems), s.Items))
	case "string", "integer", "number":
		for _, member := range s.Enum {
			value := literal(member)
			if is := typeOfLiteral(value); is == name || is == "integer" && name == "number" {
				t.Enum = append(t.Enum, value)
			}
		}
		t.Enum = distinct(t.Enum)
	}
	return t
}

func (r *reader) object(s *openapi3.Schema) *model.Type {
	t := &model.Type{Kind: model.Object, Pos: position(s)}
	others := []*openapi3.SchemaRef{s.AdditionalProperties.Schema}
	for _, pattern := range slices.Sorted(maps.Keys(s.PatternProperties)) {
		others = append(others, s.PatternProperties[pattern])
	}
	declaresOthers := others[0] != nil || len(others) > 1
	allowsOthers := s.AdditionalProperties.Has
	if len(s.Properties) == 0 && (declaresOthers || allowsOthers == nil || *allowsOthers) {
		t.Kind, t.Elem = model.Map, r.oneOf(s, others)
		return t
	}
	t.Open = declaresOthers || allowsOthers != nil && *allowsOthers || s.Extensions[preserveUnknown] != nil
	t.Exact = r.values && !t.Open && allowsOthers != nil
	t.Fields = make([]*model.Field, 0, len(s.Properties))
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		f := r.field(s.Properties[name])
		f.Name = name
		t.Fields = append(t.Fields, f)
	}
	if s.Extensions[embeddedResource] != nil {
		addMissing(t, &model.Type{Fields: []*model.Field{
			{Name: "apiVersion", Type: &model.Type{Kind: model.String, Pos: t.Pos}},
			{Name: "kind", Type: &model.Type{Kind: model.String, Pos: t.Pos}},
			{Name: "metadata", Type: model.FreeForm(t.Pos)},
		}})
	}
	return t
}

// oneOf returns the type of a value that fits one of the schemas that are not nil; with none, any value does.
func (r *reader) oneOf(parent *openapi3.Schema, schemas []*openapi3.SchemaRef) *model.Type {
	var options []*model.Type
	for _, ref := range schemas {
		if ref != nil {
			options = append(options, r.field(ref).Type)
		}
	}
	if len(options) == 0 {
		return &model.Type{Pos: position(parent)}
	}
	return r.union(options)
}

func rules(s *openapi3.Schema) *model.Rules {
	cel, _ := s.Extensions[validations].([]string)
	low, high := cmp.Or(s.ExclusiveMin.Value, s.Min), cmp.Or(s.ExclusiveMax.Value, s.Max)
	if low == nil && high == nil && s.Pattern == "" && s.Format == "" && cel == nil {
		return nil
	}
	return &model.Rules{
		Min: low, ExclusiveMin: isExclusive(s.ExclusiveMin),
		Max: high, ExclusiveMax: isExclusive(s.ExclusiveMax),
		Pattern: s.Pattern, Format: s.Format, CEL: cel,
	}
}

func isExclusive(b openapi3.ExclusiveBound) bool { return b.Value != nil || b.Bool != nil && *b.Bool }

func literal(value any) model.Literal {
	text, _ := value.(json.RawMessage)
	return model.Literal(text)
}

func typeOfLiteral(value model.Literal) string {
	switch value[0] {
	case '"':
		return "string"
	case 't', 'f':
		return "boolean"
	case 'n':
		return "null"
	case '{':
		return "object"
	case '[':
		return "array"
	}
	if strings.ContainsAny(string(value), ".e") {
		return "number"
	}
	return "integer"
}

// saysDeprecated follows Kubernetes' habit: it has no keyword, so a line or sentence of the description says it.
func saysDeprecated(description string) bool {
	for _, word := range []string{"Deprecated", "DEPRECATED"} {
		before, after, found := strings.Cut(description, word)
		opensSentence := before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, ". ")
		if found && opensSentence && (before == "" || strings.HasPrefix(after, ":")) {
			return true
		}
	}
	return false
}
