package schema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

func spell(t *model.Type) string {
	text := t.Kind.String()
	switch {
	case t.Elem != nil:
		text += " of " + spell(t.Elem)
	case t.Kind == model.Object:
		var fields []string
		for _, f := range t.Fields {
			fields = append(fields, f.Name+map[bool]string{true: "!"}[f.Required]+" "+spell(f.Type))
		}
		text = "{" + strings.Join(fields, ", ") + map[bool]string{true: ", ..."}[t.Open] + "}"
	case t.Accepts != nil:
		text = "[" + t.Accepted(" ") + "]"
	case t.Enum != nil:
		text += fmt.Sprint(t.Enum)
	}
	return text + map[bool]string{true: "?"}[t.Nullable]
}

func read(text string, diags *diag.List) (fields []*model.Field) {
	for _, root := range yamldoc.Parse("f", []byte(text), diags) {
		fields = append(fields, Read("f", root, diags))
	}
	return fields
}

var cases = map[string]string{
	`type: [string, "null"]`:                          "string?",
	`type: [integer, number]`:                         "number",
	`type: [string, integer]`:                         "[string integer]",
	`enum: [a, b, null]`:                              `string["a" "b"]`,
	`{type: number, enum: [1, 1.5, 1]}`:               "number[1 1.5]",
	`const: 3`:                                        "integer[3]",
	`x-kubernetes-int-or-string: true`:                "[string integer]",
	`type: object`:                                    "map of any",
	`{type: object, additionalProperties: false}`:     "{}",
	`patternProperties: {"^a": {type: string}}`:       "map of string",
	`items: [{type: string}, {type: boolean}]`:        "list of [string boolean]",
	`{type: array, items: true}`:                      "list of any",
	`anyOf: [{type: string}, {type: "null"}]`:         "string?",
	`anyOf: [{enum: [a]}, {type: string}]`:            "string",
	`{type: string, anyOf: [{enum: [a]}, {not: {}}]}`: "string",
	`{type: integer, exclusiveMinimum: 0}`:            "integer",

	`{properties: {a: {type: string}, b: {type: string, default: x}}, required: [a, b, c]}`:                   "{a! string, b string}",
	`{properties: {a: {type: string}}, additionalProperties: {type: string}}`:                                 "{a string, ...}",
	`{properties: {spec: {type: string}}, x-kubernetes-embedded-resource: true}`:                              "{apiVersion string, kind string, metadata map of any, spec string}",
	`allOf: [{properties: {a: {type: string}}}, {properties: {b: {type: boolean}}}, {required: [a]}]`:         "{a! string, b boolean}",
	`oneOf: [{properties: {a: {type: string}}, required: [a]}, {properties: {b: {type: boolean}}}]`:           "{a string, b boolean}",
	`{properties: {a: {type: string}}, oneOf: [{required: [a]}, {properties: {b: {type: boolean}}}]}`:         "{a string, b boolean}",
	`{$ref: "#/definitions/a~1b", definitions: {a/b: {$ref: "#/$defs/c%20d"}}, $defs: {c d: {type: string}}}`: "string",
	`{items: {$ref: "#here"}, $defs: {a: {$anchor: here, type: boolean}}}`:                                    "list of boolean",
	`{type: object, properties: {child: {$ref: "#"}}}`:                                                        "{child map of any}",
}

func TestRead(t *testing.T) {
	for text, want := range cases {
		var diags diag.List
		fields := read(text, &diags)
		if err := diags.Err(); err != nil || spell(fields[0].Type) != want {
			t.Errorf("%s\n got %s, error %v\nwant %s", text, spell(fields[0].Type), err, want)
		}
	}
}

func TestReferencesThatExplodeAreRefused(t *testing.T) {
	text := "$ref: '#/$defs/d0'\n$defs:\n  d40: {type: string}\n"
	for i := range 40 {
		text += fmt.Sprintf("  d%d: {properties: {a: {$ref: '#/$defs/d%d'}, b: {$ref: '#/$defs/d%[2]d'}}}\n", i, i+1)
	}
	var diags diag.List
	if read(text, &diags); !strings.Contains(fmt.Sprint(diags.Err()), "references expand to more than") {
		t.Errorf("error = %v", diags.Err())
	}
}

func FuzzRead(f *testing.F) {
	for text := range cases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, field := range read(text, &diag.List{}) {
			if spell(field.Type) == "" {
				t.Error("no type")
			}
		}
	})
}

func TestDefinitionsThatAllContainOneAnotherAreTyped(t *testing.T) {
	fields := "name: {type: string}"
	for i := range 12 {
		fields += fmt.Sprintf(", f%d: {$ref: '#/$defs/d%[1]d'}", i)
	}
	text := "$ref: '#/$defs/d0'\n$defs:\n"
	for i := range 12 {
		text += fmt.Sprintf("  d%d: {type: object, properties: {%s}}\n", i, fields)
	}
	var diags diag.List
	got := ReadValues(&Document{File: "f", Root: yamldoc.Parse("f", []byte(text), &diags)[0]}, nil, &diags).Type
	if err := diags.Err(); err != nil || len(diags.Warnings()) > 0 {
		t.Fatalf("error = %v, warnings = %v", err, diags.Warnings())
	}
	if name := got.Field("f1").Type.Field("name"); name == nil || name.Type.Kind != model.String {
		t.Errorf("f1 is %.200s", spell(got.Field("f1").Type))
	}
	if last := got.Field("f11").Type.Recurs; last == nil || len(last.Fields) != 13 {
		t.Errorf("f11 repeats %v", last)
	}
}
