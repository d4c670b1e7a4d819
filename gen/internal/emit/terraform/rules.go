package terraform

import (
	"encoding/json"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/tfschema"
)

// table holds each distinct rule once. It shares by content and not by [model.Shape], since equal shapes may
// differ in their enums.
type table struct {
	rules  tfschema.Rules
	ids    map[string]int
	byType map[*model.Type]int
}

// rulesOf ends with the rule of root itself, which cannot equal that of a part.
func rulesOf(root *model.Type) tfschema.Rules {
	t := &table{ids: map[string]int{}, byType: map[*model.Type]int{}}
	t.add(root)
	return t.rules
}

func (t *table) add(typ *model.Type) int {
	if id, ok := t.byType[typ]; ok {
		return id
	}
	rule := tfschema.Rule{Expected: expected(typ), Nullable: typ.Nullable, Closed: typ.Kind == model.Object && !typ.TakesOthers()}
	for _, kind := range accepted(typ) {
		if kind != model.Any {
			rule.Kinds = append(rule.Kinds, kinds[kind].inJSON.String())
		}
	}
	for _, member := range typ.Enum {
		rule.Enum = append(rule.Enum, json.RawMessage(member))
	}
	if typ.Elem != nil {
		rule.Other = new(t.add(typ.Elem))
	}
	rule.Fields = map[string]int{}
	for _, field := range typ.Fields {
		if rule.Fields[field.Name] = t.add(field.Type); field.Required && !typ.Partial {
			rule.Required = append(rule.Required, field.Name)
		}
	}
	data, _ := json.Marshal(rule) // A Literal is valid JSON.
	if _, ok := t.ids[string(data)]; !ok {
		t.ids[string(data)], t.rules = len(t.rules), append(t.rules, rule)
	}
	t.byType[typ] = t.ids[string(data)]
	return t.byType[typ]
}

var kinds = [...]struct {
	inJSON   model.Kind
	expected string
}{
	model.Any:    {model.Any, "any value"},
	model.String: {model.String, "a string"},
	model.Int:    {model.Int, "a whole number"},
	model.Number: {model.Number, "a number"},
	model.Bool:   {model.Bool, "true or false"},
	model.Object: {model.Object, "an object"},
	model.List:   {model.List, "a list"},
	model.Map:    {model.Object, "a map"},
	model.Asset:  {model.String, "a string"},
}

func accepted(typ *model.Type) []model.Kind {
	switch {
	case len(typ.Accepts) > 0:
		return typ.Accepts
	case typ.Quantity:
		return []model.Kind{model.String, model.Number}
	}
	return []model.Kind{typ.Kind}
}

func expected(typ *model.Type) string {
	var choices []string
	for _, member := range typ.Enum {
		choices = append(choices, string(member))
	}
	if len(choices) > 1 {
		return "one of " + strings.Join(choices, ", ")
	}
	if len(choices) == 0 {
		for _, kind := range accepted(typ) {
			choices = append(choices, kinds[kind].expected)
		}
	}
	return strings.Join(choices, " or ")
}
