package model

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/diag"
)

// Kind is what sort of value a [Type] describes.
type Kind uint8

// The kinds of value.
const (
	Any    Kind = iota // anything, or one of Type.Accepts
	String             // text
	Int                // a whole number
	Number             // any number
	Bool               // true or false
	Object             // named Fields
	List               // a list of Elem
	Map                // strings mapped to Elem
	Asset              // a Pulumi asset or archive; only Helm's options have one
)

func (k Kind) String() string {
	return [...]string{"any", "string", "integer", "number", "boolean", "object", "list", "map", "asset"}[k]
}

// Literal is a value as compact JSON text. The empty Literal is no value.
type Literal string

// Text returns the content of a string, and the JSON of any other value.
func (l Literal) Text() string {
	text := string(l)
	if strings.HasPrefix(text, `"`) {
		_ = json.Unmarshal([]byte(l), &text) // A Literal is valid JSON.
	}
	return text
}

// Type describes the value at one path. Types form a tree: no two paths share a *Type, except below a core shape.
type Type struct {
	Kind Kind
	Pos  diag.Pos

	// Accepts narrows an Any to these kinds, in ascending order: int-or-string is {String, Int}.
	Accepts []Kind
	// Elem is the item of a List or the value of a Map.
	Elem *Type
	// Fields are an Object's, sorted by Name. An object with no declared field is a Map of Any,
	// unless its schema allows no field at all.
	Fields []*Field
	// Open marks an Object that also takes keys that it does not declare.
	Open bool
	// Exact marks an Object of a chart whose Fields are all the keys that the chart is seen to take, so that another
	// is most likely a misspelling. If it is Open too, only a language's escape hatch takes that key.
	Exact bool
	// Partial marks one of Kubernetes' objects among a chart's values, whose Required fields the user may leave out
	// because a template or the defaults supply them.
	Partial bool
	// Recurs is set where a chart's schema contains itself, and leads to the Object that this one repeats. Such an
	// Object is Open and has no Fields, so every walk ends; it has the other's Shape and Name.
	Recurs *Type
	// Enum lists the allowed values of a String, Int or Number.
	Enum     []Literal
	Nullable bool
	// Rules are the validation keywords, for `diff`. Nil when there is none.
	Rules *Rules
	// Quantity marks a String of a core type that holds an amount such as "100m". Kubernetes also takes a number there.
	Quantity bool

	// Structure is equal for the Objects that have the same fields, and so may share a Shape. Set by lowering.
	Structure int
	// Targets are the kinds that an Object points at, as issuerRef does. Set by lowering.
	Targets []*CRD

	// Name is the type name derived from this path, for an Object or an enum. A reader or an override may
	// set it beforehand together with Named; otherwise naming does.
	Name string
	// Named marks a Name that was chosen, not derived. Such an Object is a real type, never an alias.
	Named bool
	// Shape is the declaration behind an Object. A reader or lowering sets a core shape, and naming all others.
	Shape *Shape
	// Constants name the members of Enum in Go, in the same order, and Members name them in the other Pulumi
	// languages. Set by naming.
	Constants, Members []string
}

// Field is a property of an object.
type Field struct {
	// Name is the exact wire name.
	Name string
	Type *Type
	// Required means that the user must set it. A field that the server defaults is not required.
	Required    bool
	Description string
	Default     Literal
	Deprecated  bool
	// Constant is the only value that the field can have. The SDK fills it in.
	Constant Literal
	// Listed marks a chart value that a values.yaml or a schema shows, and not templates alone.
	Listed bool
	// Undocumented marks a chart value that the chart does not describe. Its Description says where it is written.
	Undocumented bool

	// GoName is the field's identifier. Set by an override or by naming.
	GoName string
	// Renamed stands for Name in Python and in the Pulumi schema, if some language could not have that. Set by naming.
	Renamed string
	// TerraformName is the variable for a top-level field of a resource or chart. Set by naming.
	TerraformName string
}

// PortableName returns a name for the field that every Pulumi language can have.
func (f *Field) PortableName() string { return cmp.Or(f.Renamed, f.Name) }

// Rules are the constraints on a value beyond its type.
type Rules struct {
	// Min and Max bound a number's value, or the length of a string, list or map.
	Min, Max                   *float64
	ExclusiveMin, ExclusiveMax bool
	Pattern, Format            string
	// CEL holds the rules of x-kubernetes-validations.
	CEL []string
}

// Field returns the field with the given wire name, or nil.
func (t *Type) Field(name string) *Field {
	i, found := slices.BinarySearchFunc(t.Fields, name, func(f *Field, name string) int { return strings.Compare(f.Name, name) })
	if !found {
		return nil
	}
	return t.Fields[i]
}

// TakesOthers reports whether keys that an Object does not declare are as legal as those that it does.
func (t *Type) TakesOthers() bool { return t.Open && !t.Exact }

// SortFields restores the order that Fields must have.
func (t *Type) SortFields() {
	slices.SortFunc(t.Fields, func(a, b *Field) int { return strings.Compare(a.Name, b.Name) })
}

// Accepted spells the kinds of Accepts, with separator between them.
func (t *Type) Accepted(separator string) string {
	names := make([]string, len(t.Accepts))
	for i, kind := range t.Accepts {
		names[i] = kind.String()
	}
	return strings.Join(names, separator)
}

// Clone copies the tree below t. Shapes stay shared.
func (t *Type) Clone() *Type {
	c := *t
	if t.Elem != nil {
		c.Elem = t.Elem.Clone()
	}
	c.Fields = make([]*Field, len(t.Fields))
	for i, f := range t.Fields {
		field := *f
		field.Type = f.Type.Clone()
		c.Fields[i] = &field
	}
	return &c
}

// FreeForm returns the type of an object that takes any keys and values.
func FreeForm(pos diag.Pos) *Type {
	return &Type{Kind: Map, Pos: pos, Elem: &Type{Kind: Any, Pos: pos}}
}

// IntOrString returns the type of a value such as 1 or "25%".
func IntOrString(pos diag.Pos) *Type {
	return &Type{Kind: Any, Pos: pos, Accepts: []Kind{String, Int}}
}
