package validate_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// canary is a value that no message may quote.
const canary = "Canary value!"

// mutator makes the mistakes that people make, and some changes that are none.
type mutator struct{ *rand.Rand }

func pick[T any](m mutator, from []T) T { return from[m.IntN(len(from))] }

// site is a value of a document, with its schema if it has one.
type site struct {
	value  any
	schema object
	set    func(any)
}

func below(schema object, keys ...string) object {
	for _, key := range keys {
		schema, _ = schema[key].(object)
	}
	return schema
}

func sites(at site) []site {
	found := []site{at}
	switch value := at.value.(type) {
	case object:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			schema := below(at.schema, "properties", key)
			if schema == nil {
				schema = below(at.schema, "additionalProperties")
			}
			found = append(found, sites(site{value[key], schema, func(v any) { value[key] = v }})...)
		}
	case []any:
		for i, item := range value {
			found = append(found, sites(site{item, below(at.schema, "items"), func(v any) { value[i] = v }})...)
		}
	}
	return found
}

// mutate makes one change to a document.
func (m mutator) mutate(document, schema object) {
	at := pick(m, sites(site{document, schema, func(any) {}}))
	fields, _ := at.value.(object)
	items, _ := at.value.([]any)
	declared := below(at.schema, "properties")
	switch choice := m.IntN(6); {
	case choice < 3 && len(declared) > 0 && fields != nil:
		// A further field of the right type is what most CEL rules are about.
		key := pick(m, slices.Sorted(maps.Keys(declared)))
		fields[key] = m.fitting(below(declared, key), 0)
	case choice < 5 && len(fields) > 0:
		key := pick(m, slices.Sorted(maps.Keys(fields)))
		if choice%2 == 0 {
			fields[key+"x"] = fields[key]
		}
		delete(fields, key)
	case choice < 3 && len(items) > 0:
		at.set(append(items, items[0]))
	case choice < 3:
		at.set(m.fitting(at.schema, 0))
	default:
		at.set(pick(m, []any{nil, nil, true, 0, -1, 7, 1.5, 1 << 40, "", "x", canary, strings.Repeat("a", 300), object{}, []any{}, []any{nil}, object{"a": 1}}))
	}
}

// fitting returns a value of the schema's type, which may still break its rules.
func (m mutator) fitting(schema object, depth int) any {
	if members, _ := schema["enum"].([]any); len(members) > 0 {
		return pick(m, members)
	}
	switch schema["type"] {
	case "object":
		fields, declared := object{}, below(schema, "properties")
		required, _ := schema["required"].([]any)
		for _, key := range slices.Sorted(maps.Keys(declared)) {
			if slices.Contains(required, any(key)) || depth < 2 && m.IntN(len(declared)) == 0 {
				fields[key] = m.fitting(below(declared, key), depth+1)
			}
		}
		return fields
	case "array":
		return []any{m.fitting(below(schema, "items"), depth+1)}
	case "integer", "number":
		return pick(m, []int{0, 1, 5, 80, 70000})
	case "boolean":
		return m.IntN(2) == 0
	}
	return pick(m, []string{"x", "name", "10s", "1Gi", "/a", "example.com", canary})
}
