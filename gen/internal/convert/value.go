package convert

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// Value is a checked value. What it holds depends on Type.Kind, which is Any only for a null in a list.
type Value struct {
	// Type is the SDK's type, or where that is "any", one that fits the value.
	Type *model.Type
	// Literal is a scalar's value, and Constant the SDK's name for it, if it has one.
	Literal  model.Literal
	Constant string
	// SecretKey, in place of Literal, is the configuration key that holds a string.
	SecretKey string
	Items     []*Value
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

// text returns the scalar that keys lead to, or "".
func (v *Value) text(keys ...string) string {
	for _, key := range keys {
		i := slices.IndexFunc(v.Entries, func(e Entry) bool { return e.Key == key })
		if i < 0 {
			return ""
		}
		v = v.Entries[i].Value
	}
	return v.Literal.Text()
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
	name           string
	inCore, secret bool
}

var anything = &model.Type{}

func (r *reader) value(node *yaml.Node, at slot) *Value {
	found := typeOf(node)
	if repeated := at.declared.Recurs; repeated != nil {
		at.declared, at.as = repeated, repeated
	}
	if !at.accepts(node, found) {
		r.misfit(node, at.keys, "%s must be of type %s, not %s", at.path, spell(at.declared), found.Kind)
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
		for i, item := range node.Content {
			inner := at
			inner.declared, inner.as, inner.path = at.declared.Elem, at.as.Elem, fmt.Sprintf("%s[%d]", at.path, i)
			inner.keys, inner.defaults = append(slices.Clip(at.keys), strconv.Itoa(i)), nil
			if !yamldoc.IsNull(item) || inner.as.Kind == model.Any {
				v.Items = append(v.Items, r.value(item, inner))
			}
		}
	default:
		r.scalar(v, node, at)
	}
	return v
}

func typeOf(node *yaml.Node) *model.Type {
	switch node.Kind {
	case yaml.MappingNode:
		return &model.Type{Kind: model.Map, Elem: anything}
	case yaml.SequenceNode:
		return &model.Type{Kind: model.List, Elem: anything}
	}
	kinds := map[string]model.Kind{"!!str": model.String, "!!int": model.Int, "!!float": model.Number, "!!bool": model.Bool}
	t := &model.Type{Kind: kinds[yamldoc.Tag(node)]}
	var number float64
	if t.Kind == model.Number && json.Unmarshal(yamldoc.JSON(node), &number) != nil {
		t.Kind = model.String
	} else if t.Kind == model.Number && number == math.Trunc(number) && math.Abs(number) < 1<<53 {
		t.Kind = model.Int
	}
	return t
}

func (at slot) accepts(node *yaml.Node, found *model.Type) bool {
	fits := func(kind model.Kind) bool {
		return kind == found.Kind || kind == model.Object && found.Kind == model.Map || kind == model.Number && found.Kind == model.Int
	}
	// Kubernetes takes a number for a quantity, which core types hold as text.
	if at.inCore && at.as.Kind == model.String && (found.Kind == model.Int || found.Kind == model.Number) {
		return true
	}
	if at.declared.Kind == model.Any {
		return at.declared.Accepts == nil || yamldoc.IsNull(node) || slices.ContainsFunc(at.declared.Accepts, fits)
	}
	return fits(at.declared.Kind)
}

func spell(t *model.Type) string {
	if t.Kind != model.Any {
		return t.Kind.String()
	}
	return t.Accepted(" or ")
}

func (r *reader) scalar(v *Value, node *yaml.Node, at slot) {
	if at.secret && !yamldoc.IsNull(node) {
		v.Type, v.SecretKey = &model.Type{Kind: model.String}, r.unique("secret", configKey(at.name))
		r.program.Secrets = append(r.program.Secrets, Secret{v.SecretKey, yamldoc.Pos(r.file, node)})
		return
	}
	v.Literal = model.Literal(yamldoc.JSON(node))
	if v.Type.Kind == model.String && v.Literal[0] != '"' {
		v.Literal = model.Literal(strconv.Quote(string(v.Literal)))
	}
	if len(at.declared.Enum) == 0 {
		return
	}
	switch i := slices.Index(at.declared.Enum, v.Literal); {
	case i < 0:
		r.misfit(node, at.keys, "%s must be one of %s, not %s", at.path, at.declared.Enum, v.Literal)
	case at.declared.Kind == v.Type.Kind && at.declared.Constants != nil:
		v.Constant = at.declared.Constants[i]
	}
}

func configKey(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' {
			return r
		}
		return '-'
	}, name)
}

func (r *reader) entries(v *Value, node *yaml.Node, at slot) {
	isSecret := yamldoc.Text(node, "kind") == "Secret" && yamldoc.Text(node, "apiVersion") == "v1"
	sdk := at.as
	if sdk.Shape.IsCore() {
		sdk, at.inCore = sdk.Shape.Type, true
	}
	for key, item := range yamldoc.Pairs(node) {
		entry, inner := Entry{Key: key.Value}, at
		inner.path, inner.secret = at.path+"."+key.Value, at.secret || isSecret && (key.Value == "data" || key.Value == "stringData")
		inner.keys = append(slices.Clip(at.keys), key.Value)
		inner.defaults, _ = at.defaults[key.Value].(map[string]any)
		if at.secret {
			inner.name += "-" + key.Value
		}
		switch field := at.declared.Field(key.Value); {
		case yamldoc.IsNull(item):
			if at.defaults[key.Value] != nil {
				r.remove(inner.keys)
			}
			continue
		case at.as.Kind == model.Map:
			inner.declared, inner.as = at.declared.Elem, at.as.Elem
		case field != nil:
			entry.Field = sdk.Field(key.Value)
			inner.declared, inner.as = field.Type, entry.Field.Type
		case at.declared.TakesOthers():
			inner.declared, inner.as = anything, anything
		default:
			r.misfit(key, inner.keys, "%s has no field %q%s", at.path, key.Value, diag.Suggest(key.Value, fieldNames(at.declared)))
			continue
		}
		entry.Value = r.value(item, inner)
		v.Entries = append(v.Entries, entry)
	}
	for _, field := range at.declared.Fields {
		if field.Required && !at.declared.Partial && yamldoc.IsNull(yamldoc.Get(node, field.Name)) {
			r.misfit(node, at.keys, "%s lacks the required field %q", at.path, field.Name)
		}
	}
}

func fieldNames(t *model.Type) []string {
	names := make([]string, len(t.Fields))
	for i, f := range t.Fields {
		names[i] = f.Name
	}
	return names
}
