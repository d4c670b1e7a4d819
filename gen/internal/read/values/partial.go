package values

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// coreObject returns a copy of the core type that a value has. Helm merges an object over its default, and a template
// may write some fields itself, so only a list's item must be whole.
func coreObject(e *evidence, expected *model.Type) *model.Type {
	t := expected.Clone()
	if e.elementOf == model.List && !e.completed() {
		return t
	}
	nests := func(node *yaml.Node) bool { return suppliesRequired(node, t) }
	if slices.ContainsFunc(t.Fields, mayBeRequired) || slices.ContainsFunc(e.defaults(), nests) {
		makePartial(t)
	}
	return t
}

// completed reports whether a template gives one of the item's fields a fallback, as in `.name | default "x"`.
func (e *evidence) completed() bool {
	for _, use := range e.uses {
		for _, field := range use.Fields {
			if len(field.Literals)+len(field.Peers) > 0 {
				return true
			}
		}
	}
	return false
}

// mayBeRequired allows for ports, which Go's core types leave untyped, and so do not show to be required.
func mayBeRequired(f *model.Field) bool { return f.Required || f.Name == "port" }

func suppliesRequired(node *yaml.Node, t *model.Type) bool {
	for key, value := range yamldoc.Pairs(node) {
		if f := t.Field(key.Value); f != nil && (mayBeRequired(f) || suppliesRequired(value, f.Type)) {
			return true
		}
	}
	return false
}

// makePartial frees an object, and those nested in it outside lists and maps, of required fields.
func makePartial(t *model.Type) {
	t.Partial = true
	for _, f := range t.Fields {
		if f.Type.Kind == model.Object {
			makePartial(f.Type)
		}
	}
}
