package config

import (
	"encoding/json"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

func TestEditChangesNothingElse(t *testing.T) {
	for name, test := range map[string]struct{ before, key, after string }{
		"comments and blank lines": {
			"# top\nname: a\n\nchart:\n    ref: c\n    version:   1.0.0  # was 1.0.0\n", "chart.version",
			"# top\nname: a\n\nchart:\n    ref: c\n    version:   2.0.0  # was 1.0.0\n"},
		"quotes": {"name: a\nchart: {ref: é, version: '1.0.0'}", "chart.version", "name: a\nchart: {ref: é, version: '2.0.0'}"},
		"null":   {"name: a\nversion: # soon\ncrds: [x]\n", "version", "name: a\nversion: 2.0.0 # soon\ncrds: [x]\n"},
		"empty":  {"name: a\nversion: \"\"\ncrds: [x]\n", "version", "name: a\nversion: \"2.0.0\"\ncrds: [x]\n"},
		"new key, saved on Windows": {
			"\ufeffname: a # mine\r\ncrds: [x]\r\n", "version", "\ufeffname: a # mine\r\nversion: 2.0.0\r\ncrds: [x]\r\n"},
		"new key at the end": {"name: a\nchart:\n   ref: c", "chart.version", "name: a\nchart:\n   ref: c\n   version: 2.0.0\n"},
		"an entry of a list": {
			"version: 1.0.0\ncrds: [x]\nsdks:\n- name: b\n- name: a\n", "version", "version: 1.0.0\ncrds: [x]\nsdks:\n- name: b\n- name: a\n  version: 2.0.0\n"},
		"a shared section": {
			"chart: {ref: c}\nsdks:\n- name: a\n", "chart.version", "chart: {ref: c}\nsdks:\n- name: a\n  chart: {version: \"2.0.0\"}\n"},
		"a shared section in JSON": {
			`{"chart": {"ref": "c"}, "sdks": [{"name": "a"}]}`, "chart.version", `{"chart": {"ref": "c"}, "sdks": [{"chart": {"version": "2.0.0"}, "name": "a"}]}`},
		"new key in JSON": {`{"name": "a", "chart": {"ref": "c"}}`, "chart.version", `{"name": "a", "chart": {"version": "2.0.0", "ref": "c"}}`},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := (&Config{File: "c.yaml", Name: "a"}).Edit([]byte(test.before), test.key, "2.0.0")
			if err != nil || string(got) != test.after {
				t.Errorf("got %q, %v; want %q", got, err, test.after)
			}
		})
	}
}

func TestEditRefusesToChangeAnAnchorsOtherUses(t *testing.T) {
	_, err := (&Config{File: "c.yaml", Name: "a"}).Edit([]byte("name: a\nversion: &v 1.0.0\nchart: {ref: c, version: *v}\n"), "version", "2.0.0")
	if err == nil || !strings.Contains(err.Error(), "c.yaml:2:10: cannot set version") {
		t.Errorf("got %v", err)
	}
}

type jsonSchema struct {
	ID                         string `json:"$id"`
	Type, Description, Pattern string
	AdditionalProperties       *bool
	Required                   []string
	Properties                 map[string]*jsonSchema
	Items, Else                *jsonSchema
}

func TestJSONSchemaIsInStepWithTheTypes(t *testing.T) {
	data, err := os.ReadFile("crd2sdk.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	var root jsonSchema
	if err := json.Unmarshal(data, &root); err != nil {
		t.Fatal(err)
	}
	list := root.Properties[listKey]
	delete(root.Properties, listKey)
	if diff := cmp.Diff(slices.Sorted(maps.Keys(root.Properties)), slices.Sorted(maps.Keys(list.Items.Properties))); diff != "" {
		t.Errorf("keys of an entry of %s: %s", listKey, diff)
	}
	// What {name} or another entry could make up for is demanded only of a file with one SDK.
	single := root.Else.Properties
	root.Required = root.Else.Required
	compareSchema(t, "", &root, reflect.TypeFor[Config]())
	got := []string{root.ID, root.Properties["name"].Pattern, single["chart"].Properties["token"].Pattern, single["nodejs"].Properties["package"].Pattern,
		single["python"].Properties["package"].Pattern}
	if diff := cmp.Diff([]string{SchemaURL, namePattern, tokenPattern, npmPattern, pythonPattern}, got); diff != "" {
		t.Error(diff)
	}
}

func compareSchema(t *testing.T, path string, schema *jsonSchema, goType reflect.Type) {
	if want := map[reflect.Kind]string{reflect.String: "string", reflect.Bool: "boolean", reflect.Slice: "array", reflect.Struct: "object"}[goType.Kind()]; schema.Type != want {
		t.Fatalf("%s has type %q, want %q", path, schema.Type, want)
	}
	if schema.Type == "array" {
		compareSchema(t, path+"[]", schema.Items, goType.Elem())
	}
	if schema.Type != "object" {
		return
	}
	fields := keys(goType)
	if diff := cmp.Diff(slices.Sorted(maps.Keys(fields)), slices.Sorted(maps.Keys(schema.Properties))); diff != "" {
		t.Fatalf("keys of %q: %s", path, diff)
	}
	if schema.AdditionalProperties == nil || *schema.AdditionalProperties {
		t.Errorf("%s allows unknown keys", path)
	}
	for key, field := range fields {
		if schema.Properties[key].Description == "" {
			t.Errorf("%s has no description", join(path, key))
		}
		if !strings.Contains(field.Tag.Get("yaml"), "omitempty") && !slices.Contains(schema.Required, key) {
			t.Errorf("%s should be required", join(path, key))
		}
		compareSchema(t, join(path, key), schema.Properties[key], field.Type)
	}
}

func TestJSONSchemaAgreesOnLists(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile("crd2sdk.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	for text, valid := range map[string]bool{
		`{"name": "a", "crds": ["x"], "docs": {"out": "d"}}`:                                                                                          true,
		`{"name": "a", "crds": ["x"], "go": {"module": "example.com/a"}}`:                                                                             false,
		`{"nodejs": {"out": "{name}", "package": "@a/{name}"}, "sdks": [{"name": "a", "crds": ["x"]}, {"name": "b", "crds": ["x"], "nodejs": null}]}`: true,
		`{"name": "a", "sdks": [{"name": "b", "crds": ["x"]}]}`:                                                                                       false,
		`{"sdks": [{"name": "b", "crds": ["x"], "sdks": []}]}`:                                                                                        false,
	} {
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		_, ours := ParseAll("c.yaml", []byte(text))
		if theirs := schema.Validate(document); (ours == nil) != valid || (theirs == nil) != valid {
			t.Errorf("%s: crd2sdk says %v, and the schema %v", text, ours, theirs)
		}
	}
}
