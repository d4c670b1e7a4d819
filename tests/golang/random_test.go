package golang_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// object is a JSON object: a schema, or a value.
type object = map[string]any

// generator makes random schemas, and values that fit them. Its names are chosen to clash.
type generator struct{ *rand.Rand }

func newGenerator(seed uint64) generator { return generator{rand.New(rand.NewPCG(seed, 1))} }

var (
	propertyNames = []string{
		"a", "b", "aB", "a-b", "a_b", "a.b", "A", "args", "output", "input", "ptr", "array", "map", "list", "type", "spec", "name", "kind",
		"elementType", "elem", "otherFields", "id", "urn", "$ref", "-X", "9", "é", "語", "_", "", "aRef", "a b", "y", "null",
	}
	texts = []string{"", "a", "A", "a b", "yes", "1", "=", "*/", "`", "\"\\", "two\nlines\n", "\t", "${a}", "é語", "//go:embed a", "+build a", "# a\n\n  - b\n\n[c]: d", "Deprecated: a"}
)

func pick[T any](g generator, choices []T) T { return choices[g.IntN(len(choices))] }

func definition(group, kind string, spec object) object {
	plural := strings.ToLower(kind) + "s"
	return object{
		"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": object{"name": plural + "." + group},
		"spec": object{"group": group, "scope": "Namespaced", "names": object{"kind": kind, "plural": plural}, "versions": []any{object{
			"name": "v1", "served": true, "storage": true,
			"schema": object{"openAPIV3Schema": object{"type": "object", "properties": object{"spec": spec}}},
		}}},
	}
}

func (g generator) object(depth int) object {
	properties, required := object{}, []string{}
	for range 1 + g.IntN(7-depth) {
		name := pick(g, propertyNames)
		properties[name] = g.schema(depth + 1)
		if g.IntN(4) == 0 {
			required = append(required, name)
		}
	}
	return object{"type": "object", "properties": properties, "required": required, "x-kubernetes-preserve-unknown-fields": g.IntN(5) == 0}
}

func (g generator) schema(depth int) object {
	choice := g.IntN(14)
	if depth > 5 {
		choice = g.IntN(8)
	}
	var s object
	switch choice {
	case 0, 1, 2, 3:
		s = object{"type": []string{"string", "integer", "number", "boolean"}[choice]}
	case 4:
		s = object{"type": "string", "enum": []any{pick(g, texts), pick(g, texts), pick(g, texts)}}
	case 5:
		s = object{"type": "integer", "enum": []any{-1, 0, g.IntN(9)}}
	case 6:
		s = object{"x-kubernetes-int-or-string": true}
	case 7:
		s = object{"x-kubernetes-preserve-unknown-fields": true}
	case 8, 9:
		s = object{"type": "array", "items": g.schema(depth + 1)}
	case 10, 11:
		s = object{"type": "object", "additionalProperties": g.schema(depth + 1)}
	default:
		s = g.object(depth)
	}
	s["description"] = pick(g, texts)
	return s
}

func (g generator) value(s object) any {
	if members, isEnum := s["enum"].([]any); isEnum {
		return pick(g, members)
	}
	switch s["type"] {
	case "string":
		return pick(g, texts)
	case "integer":
		return pick(g, []int{0, -1, 7, 1 << 40})
	case "number":
		return pick(g, []float64{0, 2, -0.25, 1e-9, 1e22})
	case "boolean":
		return g.IntN(2) == 0
	case "array":
		items := []any{}
		for range g.IntN(3) {
			items = append(items, g.value(s["items"].(object)))
		}
		return items
	case "object":
		return g.objectValue(s)
	}
	if s["x-kubernetes-int-or-string"] == true {
		return pick(g, []any{0, 80, "25%"})
	}
	return g.value(g.schema(4))
}

func (g generator) objectValue(s object) object {
	value := object{}
	if elem, isMap := s["additionalProperties"].(object); isMap {
		for range g.IntN(3) {
			value[pick(g, propertyNames)] = g.value(elem)
		}
		return value
	}
	properties := s["properties"].(object)
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if g.IntN(4) > 0 || slices.Contains(s["required"].([]string), name) {
			value[name] = g.value(properties[name].(object))
		}
	}
	if s["x-kubernetes-preserve-unknown-fields"] == true {
		value["undeclared"] = g.value(object{})
	}
	return value
}
