package tfschema

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/templates/go/decide"
)

// Rules are the types of a chart's values. They refer to one another by their place.
type Rules []Rule

// Rule is the type of one value.
type Rule struct {
	// Kinds names those of package model that it may be of: any, if there is none. A map is an object.
	Kinds    []string          `json:"kinds,omitempty"`
	Enum     []json.RawMessage `json:"enum,omitempty"`
	Nullable bool              `json:"nullable,omitempty"`
	// Expected says all that in words.
	Expected string `json:"expected,omitempty"`
	// Fields has the rules of an object's entries, and Other that of its further entries, or of a list's items.
	Fields   map[string]int `json:"fields,omitempty"`
	Other    *int           `json:"other,omitempty"`
	Required []string       `json:"required,omitempty"`
	// Closed refuses further entries.
	Closed bool `json:"closed,omitempty"`
}

type table = map[string]any

// Check returns what does not fit in values. A required field may also be in all, which has the unchecked ones too.
// No message quotes a value.
func (rules Rules) Check(values, all decide.Tree) []string {
	if len(rules) == 0 {
		return nil
	}
	return rules.check(len(rules)-1, values.Root, all.Root, "")
}

func (rules Rules) check(id int, value, all any, path string) (problems []string) {
	if value == decide.Unknown || id < 0 || id >= len(rules) {
		return nil
	}
	rule := rules[id]
	if !rule.takes(value) {
		return []string{fmt.Sprintf("%s: must be %s", strings.TrimPrefix(path, "."), rule.Expected)}
	}
	if items, isList := value.([]any); isList && rule.Other != nil {
		for i, item := range items {
			problems = append(problems, rules.check(*rule.Other, item, item, fmt.Sprintf("%s[%d]", path, i))...)
		}
	}
	entries, isObject := value.(table)
	merged, isKnown := all.(table)
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		inner := model.JoinPath(path, key)
		switch id, declared := rule.Fields[key]; {
		case entries[key] == nil:
			// A null removes the chart's default.
		case declared:
			problems = append(problems, rules.check(id, entries[key], merged[key], inner)...)
		case rule.Other != nil:
			problems = append(problems, rules.check(*rule.Other, entries[key], merged[key], inner)...)
		case rule.Closed:
			problems = append(problems, strings.TrimPrefix(inner, ".")+": unknown field"+diag.Suggest(key, slices.Sorted(maps.Keys(rule.Fields))))
		}
	}
	for _, key := range rule.Required {
		if isObject && isKnown && merged[key] == nil {
			problems = append(problems, strings.TrimPrefix(model.JoinPath(path, key), ".")+": required field is missing")
		}
	}
	return problems
}

func (rule Rule) takes(value any) bool {
	var kinds []model.Kind
	switch value := value.(type) {
	case nil:
		return rule.Nullable || len(rule.Kinds) == 0
	case string:
		kinds = []model.Kind{model.String}
	case bool:
		kinds = []model.Kind{model.Bool}
	case []any:
		kinds = []model.Kind{model.List}
	case table:
		kinds = []model.Kind{model.Object}
	default:
		if kinds = []model.Kind{model.Number, model.Int}; isFraction(value) {
			kinds = kinds[:1]
		}
	}
	if len(rule.Enum) > 0 {
		return slices.ContainsFunc(rule.Enum, func(text json.RawMessage) bool {
			var member any
			return json.Unmarshal(text, &member) == nil && reflect.DeepEqual(member, value)
		})
	}
	return len(rule.Kinds) == 0 || slices.ContainsFunc(kinds, func(kind model.Kind) bool { return slices.Contains(rule.Kinds, kind.String()) })
}

func isFraction(value any) bool {
	number, _ := value.(float64)
	return number != math.Trunc(number)
}
