package convert

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// Value is a checked value. What it holds depends on Type.Kind, which is Any only for a null.
type Value struct {
	// Type is the SDK's type, or where that is "any", one that fits the value.
	Type *model.Type
	// Literal is a scalar's value, and Constant the SDK's name for it, if it has one.
	Literal  model.Literal
	Constant string
	// SecretKey, in place of Literal, is the configuration key that holds a string.
	SecretKey string
	// Ref, in place of Entries, is a method of another object that returns just those entries.
	Ref *Ref
	// Forced marks a null that the server stores, in a place whose type has no null.
	Forced bool
	Items  []*Value
	// Entries keep the order of the input.
	Entries []Entry
}

// Entry is a key of an object or map.
type Entry struct {
	Key string
	// Field is nil in a map, and for a key that an open object does not declare.
	Field *model.Field
	Value *Value
}

// entry returns the value of a key, or nil.
func (v *Value) entry(key string) *Value {
	if i := slices.IndexFunc(v.Entries, func(e Entry) bool { return e.Key == key }); i >= 0 {
		return v.Entries[i].Value
	}
	return nil
}

// children returns the items and the values of the entries.
func (v *Value) children() []*Value {
	children := slices.Clone(v.Items)
	for _, entry := range v.Entries {
		children = append(children, entry.Value)
	}
	return children
}

// slot is where a value goes.
type slot struct {
	// declared is the schema's type, and as the SDK's. They differ below a core type.
	declared, as *model.Type
	path         string
	keys         []string
	// defaults is what the chart has here, if the value is merged over that.
	defaults map[string]any
	// name starts the configuration key of a secret here.
	name string
	// inCore is set below a core type, builtIn in an object of a core kind, and inValues among a chart's values.
	inCore, builtIn, inValues bool
	// secret is set in a Secret's data, and nearSecret in an object that is a Secret or holds one.
	secret, nearSecret bool
}

var anything = &model.Type{}

func (r *reader) value(node *yaml.Node, at slot) *Value {
	found := typeOf(node)
	if repeated := at.declared.Recurs; repeated != nil {
		at.declared, at.as = repeated, repeated
	}
	if !r.fits(node, found, at) {
		return &Value{Type: found}
	}
	if at.as.Kind == model.Any {
		at.as = found
	}
	if at.declared.Kind == model.Any {
		at.declared = at.as
	}
	v := &Value{Type: at.as}
	switch node.Kind {
	case yaml.MappingNode:
		r.entries(v, node, at)
	case yaml.SequenceNode:
		r.items(v, node, at)
	default:
		r.scalar(v, node, at)
	}
	return v
}

func (r *reader) items(v *Value, node *yaml.Node, at slot) {
	for i, item := range node.Content {
		inner := at
		inner.declared, inner.as, inner.path = at.declared.Elem, at.as.Elem, fmt.Sprintf("%s[%d]", at.path, i)
		inner.keys, inner.defaults = append(slices.Clip(at.keys), strconv.Itoa(i)), nil
		switch {
		case !yamldoc.IsNull(item):
			v.Items = append(v.Items, r.value(item, inner))
		case inner.as.Kind == model.Any, inner.declared.Nullable && !at.inValues:
			v.Items = append(v.Items, null(inner))
		case at.inValues:
			r.warnf(item, "%s is null, and is left out", inner.path)
		default:
			r.misfit(item, inner, "must be of type %s, not null", spell(inner.declared))
		}
	}
}

func null(at slot) *Value {
	return &Value{Type: anything, Forced: at.as.Kind != model.Any || at.as.Accepts != nil}
}

func (r *reader) entries(v *Value, node *yaml.Node, at slot) {
	sdk := at.as
	if sdk.Shape.IsCore() {
		sdk, at.inCore = sdk.Shape.Type, true
	}
	if len(at.keys) == 0 {
		at.nearSecret = holdsSecret(node)
	}
	for key, item := range yamldoc.Pairs(node) {
		entry, inner := Entry{Key: wireName(sdk, key.Value)}, at
		inner.path, inner.secret = at.path+"."+key.Value, at.secret || isSecretData(node, key)
		inner.keys = append(slices.Clip(at.keys), key.Value)
		inner.defaults, _ = at.defaults[key.Value].(map[string]any)
		if at.secret {
			inner.name += "-" + key.Value
		}
		switch field := at.declared.Field(entry.Key); {
		case at.as.Kind == model.Map:
			inner.declared, inner.as = at.declared.Elem, at.as.Elem
		case field != nil:
			entry.Field = sdk.Field(entry.Key)
			inner.declared, inner.as = field.Type, entry.Field.Type
			if isNestedSchema(sdk, entry.Key, item) {
				inner.declared, inner.as = sdk, sdk
			}
		case at.declared.TakesOthers():
			inner.declared, inner.as = anything, anything
		case at.inValues && yamldoc.IsNull(item):
			inner.declared, inner.as = anything, anything
		default:
			r.unknown(key, at)
			continue
		}
		if entry.Field == nil && !at.inValues && isRespelled(key) {
			r.warnf(key, "%s keeps its key as written, where kubectl sends %s; put the key that you mean in quotes", inner.path, yamldoc.JSON(key))
		}
		if !yamldoc.IsNull(item) {
			entry.Value = r.value(item, inner)
		} else if entry.Value = r.nullEntry(key, entry.Field, at, inner); entry.Value == nil {
			continue
		}
		v.Entries = append(v.Entries, entry)
	}
	for _, field := range at.declared.Fields {
		if field.Required && !at.declared.Partial && v.entry(field.Name) == nil {
			r.misfit(node, at, "lacks the required field %q", field.Name)
		}
	}
}

// isRespelled reports whether kubectl takes a key for a boolean or a number, and so sends "true" for on and "8" for 010.
func isRespelled(key *yaml.Node) bool {
	found := typeOf(key)
	return (found.Kind == model.Bool || isNumber(found)) && string(yamldoc.JSON(key)) != key.Value
}

// nullEntry returns the value of a key that is null, or nil where leaving the key out means the same.
func (r *reader) nullEntry(key *yaml.Node, field *model.Field, owner, at slot) *Value {
	byDefault, hasDefault := owner.defaults[key.Value]
	switch {
	case at.inValues && byDefault != nil:
		r.remove(at.keys)
	case at.inValues && (field != nil || hasDefault):
	case at.inValues:
		r.warnf(key, "%s is null, and is left out, since the chart has no default there to remove", at.path)
	case at.declared.Nullable, field == nil && at.declared.Kind == model.Any && at.declared.Accepts == nil:
		return null(at)
	case field == nil && at.declared.Kind == model.String && (at.builtIn || at.keys[0] == "metadata"):
		// The server's own maps take a null for empty text, while kubectl apply drops the key.
		r.warnf(key, `%s is null, and is left out; write "" for an empty value`, at.path)
	}
	return nil
}

// isSchema reports whether t is the type of a schema within a CustomResourceDefinition.
func isSchema(t *model.Type) bool { return t.Shape.IsCore() && t.Shape.Name == "JSONSchemaProps" }

// wireName returns Pulumi's name for a key, which has underscores in a schema's x-kubernetes- keys.
func wireName(owner *model.Type, key string) string {
	if isSchema(owner) {
		return strings.ReplaceAll(key, "-", "_")
	}
	return key
}

// isNestedSchema finds the schemas that Go leaves untyped, because their key may also hold a list or a boolean.
func isNestedSchema(owner *model.Type, key string, item *yaml.Node) bool {
	return isSchema(owner) && item.Kind == yaml.MappingNode && slices.Contains([]string{"items", "additionalItems", "additionalProperties"}, key)
}

func fieldNames(t *model.Type) []string {
	names := make([]string, len(t.Fields))
	for i, f := range t.Fields {
		names[i] = f.Name
	}
	return names
}
