package terraform

import (
	"bytes"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// rule is what the check module knows about one value. Rules refer to one another by their place in a [table].
type rule struct {
	// Pattern matches the JSON of a valid scalar, or "{" or "[" if an object or list is valid.
	Pattern  string `json:"pattern"`
	Expected string `json:"expected"`
	// Holds is "object" or "list" if the value's parts have rules: Fields by name, and Other for the rest.
	Holds    string         `json:"holds"`
	Fields   map[string]int `json:"fields"`
	Other    int            `json:"other"`
	Required []string       `json:"required"`
	// Hint ends the message about an unknown field.
	Hint string `json:"hint"`
	// Deep says that a part can have parts. Only then does an unknown value hold up the check of deeper levels.
	Deep bool `json:"deep"`
}

// unknownField is the rule of a field that does not exist.
const unknownField = 0

// table holds each distinct rule once. It shares by content and not by [model.Shape], since equal shapes may
// differ in their enums.
type table struct {
	// lines has each rule's JSON, and depths the number of levels below it.
	lines  []string
	depths []int
	ids    map[string]int
	byType map[*model.Type]int
}

func newTable() *table {
	t := &table{ids: map[string]int{}, byType: map[*model.Type]int{}}
	t.intern(rule{Expected: "absent"}, 0)
	return t
}

func (t *table) add(typ *model.Type) int {
	if id, ok := t.byType[typ]; ok {
		return id
	}
	r := rule{Pattern: pattern(typ), Expected: expected(typ), Fields: map[string]int{}}
	switch typ.Kind {
	case model.List:
		r.Holds, r.Other = "list", t.add(typ.Elem)
	case model.Map:
		r.Holds, r.Other = "object", t.add(typ.Elem)
	case model.Object:
		r.Holds = "object"
		for _, field := range typ.Fields {
			r.Fields[field.Name] = t.add(field.Type)
			if field.Required && !typ.Partial {
				r.Required = append(r.Required, field.Name)
			}
		}
		switch {
		case !typ.Open:
			r.Hint = hint(slices.Sorted(maps.Keys(r.Fields)))
		case typ.Exact:
			r.Hint = hint(slices.Sorted(maps.Keys(r.Fields))) + ", and any others go in other_values"
		default:
			r.Other = t.add(&model.Type{})
		}
	}
	depth := 0
	if r.Holds != "" {
		depth = 1 + t.depths[r.Other]
		for _, id := range r.Fields {
			depth = max(depth, 1+t.depths[id])
		}
	}
	r.Deep = depth > 1
	t.byType[typ] = t.intern(r, depth)
	return t.byType[typ]
}

func (t *table) intern(r rule, depth int) int {
	if r.Fields == nil {
		r.Fields = map[string]int{}
	}
	if r.Required == nil {
		r.Required = []string{}
	}
	data, _ := json.Marshal(r)
	line := string(data)
	if _, ok := t.ids[line]; !ok {
		t.ids[line] = len(t.lines)
		t.lines, t.depths = append(t.lines, line), append(t.depths, depth)
	}
	return t.ids[line]
}

// schemaFile returns the rules for root as the check module reads them, one to a line, and how many levels they span.
func schemaFile(root *model.Type) (data []byte, depth int) {
	t := newTable()
	id := t.add(root)
	var out bytes.Buffer
	out.WriteString(`{"//":` + strconv.Quote(fileset.Marker) + ",\n")
	out.WriteString(`"root":` + strconv.Itoa(id) + `,"unknown":` + strconv.Itoa(unknownField) + `,"rules":[` + "\n")
	out.WriteString(strings.Join(t.lines, ",\n") + "\n]}\n")
	return out.Bytes(), t.depths[id]
}

var kinds = [...]struct{ pattern, expected string }{
	model.Any:    {"", "any value"},
	model.String: {`^"`, "a string"},
	model.Int:    {`^-?\d+$`, "a whole number"},
	model.Number: {`^-?\d`, "a number"},
	model.Bool:   {`^[tf]`, "true or false"},
	model.Object: {`^\{`, "an object"},
	model.List:   {`^\[`, "a list"},
	model.Map:    {`^\{`, "a map"},
	model.Asset:  {`^"`, "a string"},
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

func pattern(typ *model.Type) string {
	var choices []string
	for _, member := range typ.Enum {
		choices = append(choices, "^"+regexp.QuoteMeta(asTerraformEncodes(member))+"$")
	}
	if len(choices) == 0 {
		for _, kind := range accepted(typ) {
			choices = append(choices, kinds[kind].pattern)
		}
	}
	if typ.Nullable {
		choices = append(choices, "^null$")
	}
	return strings.Join(choices, "|")
}

// asTerraformEncodes respells a literal as jsonencode does: with <, > and & escaped, and no exponent.
func asTerraformEncodes(literal model.Literal) string {
	value := literalValue(literal)
	data, err := ctyjson.Marshal(value, value.Type())
	if err != nil {
		return string(literal)
	}
	return string(data)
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

func hint(fields []string) string {
	const mostToList = 20
	switch {
	case len(fields) == 0:
		return "; this object has none"
	case len(fields) > mostToList:
		return "; the module's README lists the fields"
	}
	return "; the fields here are " + strings.Join(fields, ", ")
}
