package tfprovider

import (
	"bytes"
	"encoding/json"
	"maps"
	"math/big"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/crd2sdk/crd2sdk/internal/tfschema"
	"github.com/crd2sdk/crd2sdk/templates/go/decide"
)

// attributes are those of a block, an object or a map. They are read straight from the protocol's values, since the
// framework's own reading would copy a whole manifest each time.
type attributes map[string]tftypes.Value

// attributesOf returns a copy, which is empty for a value that is null, unknown or of another type.
func attributesOf(v tftypes.Value) attributes {
	var entries map[string]tftypes.Value
	if v.Type() == nil || v.As(&entries) != nil || entries == nil {
		return attributes{}
	}
	return maps.Clone(entries)
}

func itemsOf(v tftypes.Value) (items []tftypes.Value) {
	if v.Type() != nil {
		_ = v.As(&items) // What is null or unknown has none.
	}
	return items
}

func (a attributes) text(name string) string {
	text, _ := plain(a[name]).(string)
	return text
}

func (a attributes) flag(name string) bool { return plain(a[name]) == true }

func (a attributes) texts(name string) (texts []string) {
	for _, item := range itemsOf(a[name]) {
		text, _ := plain(item).(string)
		texts = append(texts, text)
	}
	return texts
}

func (a attributes) areKnown(names ...string) bool {
	for _, name := range names {
		if !a[name].IsFullyKnown() {
			return false
		}
	}
	return true
}

// set takes a string, a bool, a list of strings, nil, or [tftypes.UnknownValue].
func (a attributes) set(name string, value any) {
	if texts, isList := value.([]string); isList {
		items := make([]tftypes.Value, len(texts))
		for i, text := range texts {
			items[i] = tftypes.NewValue(tftypes.String, text)
		}
		value = items
	}
	a[name] = tftypes.NewValue(a[name].Type(), value)
}

// emptyBlock has every attribute of a schema's type, as null.
func emptyBlock(typ tftypes.Type) attributes {
	block := attributes{}
	for name, inner := range typ.(tftypes.Object).AttributeTypes {
		block[name] = tftypes.NewValue(inner, nil)
	}
	return block
}

func (a attributes) value(typ tftypes.Type) tftypes.Value {
	return tftypes.NewValue(typ, map[string]tftypes.Value(a))
}

// fields is an object as encoding/json has it.
type fields = map[string]any

// plain returns a value as in a [decide.Tree].
func plain(v tftypes.Value) any {
	if !v.IsKnown() {
		return decide.Unknown
	} else if v.IsNull() {
		return nil
	}
	switch v.Type().(type) {
	case tftypes.Object, tftypes.Map:
		entries := fields{}
		for key, entry := range attributesOf(v) {
			entries[key] = plain(entry)
		}
		return entries
	case tftypes.Tuple, tftypes.List, tftypes.Set:
		items := []any{}
		for _, item := range itemsOf(v) {
			items = append(items, plain(item))
		}
		return items
	}
	var (
		text   string
		truth  bool
		amount big.Float
	)
	switch {
	case v.Type().Is(tftypes.String) && v.As(&text) == nil:
		return text
	case v.Type().Is(tftypes.Bool) && v.As(&truth) == nil:
		return truth
	case v.As(&amount) == nil && amount.IsInt():
		whole, _ := amount.Int(nil)
		return number(whole.String())
	}
	nearest, _ := amount.Float64()
	return nearest
}

// number keeps the text of a whole number that a float64 would round.
func number(text string) any {
	const mostDigits = 15
	if len(text) > mostDigits && !strings.ContainsAny(text, ".eE") {
		return json.Number(text)
	}
	amount, _ := strconv.ParseFloat(text, 64)
	return amount
}

// parseJSON returns what [plain] would.
func parseJSON(data []byte) (value any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return mapLeaves(value, func(leaf any) any {
		if text, isNumber := leaf.(json.Number); isNumber {
			return number(string(text))
		}
		return leaf
	}), err
}

// mapLeaves returns a copy of a value, with each part that is no object and no list replaced.
func mapLeaves(value any, replace func(leaf any) any) any {
	switch value := value.(type) {
	case fields:
		entries := make(fields, len(value))
		for key, entry := range value {
			entries[key] = mapLeaves(entry, replace)
		}
		return entries
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = mapLeaves(item, replace)
		}
		return items
	}
	return replace(value)
}

// sent returns what a configuration means by a value.
func sent(value any) any {
	switch value := value.(type) {
	case fields:
		entries := make(fields, len(value))
		for key, entry := range value {
			if entry != nil {
				entries[key] = sent(entry)
			}
		}
		return entries
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = sent(item)
		}
		return items
	case string:
		if value == tfschema.ExplicitNull {
			return nil
		}
	}
	return value
}

// dynamic is the inverse of [plain], for a value that is known.
func dynamic(value any) tftypes.Value {
	switch value := value.(type) {
	case fields:
		entries := attributes{}
		for key, entry := range value {
			entries[key] = dynamic(entry)
		}
		return entries.object()
	case []any:
		items := make([]tftypes.Value, len(value))
		for i, item := range value {
			items[i] = dynamic(item)
		}
		return tuple(items)
	case string:
		return tftypes.NewValue(tftypes.String, value)
	case bool:
		return tftypes.NewValue(tftypes.Bool, value)
	case float64, json.Number:
		// Terraform's own precision, or 0.1 would differ from the 0.1 of a configuration.
		amount, _, _ := big.ParseFloat(string(encode(value)), 10, 512, big.ToNearestEven)
		return tftypes.NewValue(tftypes.Number, amount)
	}
	return tftypes.NewValue(tftypes.DynamicPseudoType, nil)
}

func (a attributes) object() tftypes.Value {
	typ := tftypes.Object{AttributeTypes: map[string]tftypes.Type{}}
	for key, entry := range a {
		typ.AttributeTypes[key] = entry.Type()
	}
	return a.value(typ)
}

func tuple(items []tftypes.Value) tftypes.Value {
	typ := tftypes.Tuple{ElementTypes: make([]tftypes.Type, len(items))}
	for i, item := range items {
		typ.ElementTypes[i] = item.Type()
	}
	return tftypes.NewValue(typ, items)
}

// encode takes what was read from JSON or from a configuration.
func encode(value any) []byte {
	data, _ := json.Marshal(value)
	return data
}
