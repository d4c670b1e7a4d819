package model

import (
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
	// Enum lists the allowed values of a String, Int or Number.
	Enum     []Literal
	Nullable bool
	// Rules are the validation keywords, for `diff`. Nil when there is none.
	Rules *Rules

	// Name is the type name derived from this path, for an Object or an enum. A reader or an override may
	// set it beforehand together with Named; otherwise package names does.
	Name string
	// Named marks a Name that was chosen, not derived. Such an Object is a real type, never an alias.
	Named bool
	// Shape is the declaration behind an Object. Package names sets it, unless a reader has already
	// set a core shape, in which case Fields are that shape's (see core.Type).
	Shape *Shape
	// Constants name the members of Enum, in the same order. Set by package names.
	Constants []string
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

	// GoName is the field's identifier. Set by an override or by package names.
	GoName string
}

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

// Leaf strips lists and maps from t. The nesting that it returns spells them from the inside out, as Pulumi's
// type names do: a map of lists of strings is a String with nesting "ArrayMap".
func (t *Type) Leaf() (leaf *Type, nesting string) {
	for t.Kind == List || t.Kind == Map {
		if t.Kind == List {
			nesting = "Array" + nesting
		} else {
			nesting = "Map" + nesting
		}
		t = t.Elem
	}
	return t, nesting
}

// Nestings returns the collections that make up a nesting, from the inside out: "Array" and "ArrayMap" for "ArrayMap".
func Nestings(nesting string) (inner []string) {
	for end := 1; end <= len(nesting); end++ {
		if end == len(nesting) || nesting[end] == 'A' || nesting[end] == 'M' {
			inner = append(inner, nesting[:end])
		}
	}
	return inner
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
