package verdict

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
)

const lampCRD = `{"spec": {"group": "example.com", "names": {"kind": "Lamp"}, "versions": [{"name": "v1", "served": true, "schema": {"openAPIV3Schema": {
  "type": "object", "required": ["spec"], "properties": {"spec": {
    "type": "object", "required": ["watts", "bulbs"],
    "x-kubernetes-validations": [{"rule": "self.watts >= size(self.bulbs)", "fieldPath": ".watts"}],
    "properties": {
      "watts": {"type": "integer", "minimum": 1},
      "mount": {"type": "object", "properties": {"wall": {"type": "string", "enum": ["left"]}, "floor": {"type": "boolean"}},
        "oneOf": [{"required": ["wall"], "properties": {"wall": {"enum": ["left"]}}}, {"required": ["floor"]}]},
      "bulbs": {"type": "array", "minItems": 2, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"], "items": {
        "type": "object", "required": ["name"], "x-kubernetes-validations": [{"rule": "self.name != 'broken'"}],
        "properties": {"name": {"type": "string", "pattern": "^[a-z]+$"}}}}}}}}}}]}}`

const lamp = `{"apiVersion": "example.com/v1", "kind": "Lamp", "metadata": {"name": "a", "labels": {"b": "c"}, "finalizers": ["example.com/d"]},
  "spec": {"watts": 5, "mount": {"wall": "left"}, "bulbs": [{"name": "one"}, {"name": "two"}]}}`

func blur(random *rand.Rand, value any) any {
	if random.IntN(5) == 0 {
		return Unknown
	}
	switch value := value.(type) {
	case fields:
		for key, entry := range value {
			value[key] = blur(random, entry)
		}
	case []any:
		for i, item := range value {
			value[i] = blur(random, item)
		}
	}
	return value
}

func TestUnknownsMakeNoValidObjectWrong(t *testing.T) {
	kind, err := New([]byte(lampCRD))
	if err != nil {
		t.Fatal(err)
	}
	problems := func(object []byte) []Problem {
		verdict, err := kind.CheckPartly(t.Context(), object, false)
		if err != nil {
			t.Fatal(err)
		}
		return verdict.Problems
	}
	random := rand.New(rand.NewPCG(16, 16))
	for range 500 {
		var object fields
		_ = json.Unmarshal([]byte(lamp), &object)
		object["metadata"], object["spec"] = blur(random, object["metadata"]), blur(random, object["spec"])
		if data, _ := json.Marshal(object); len(problems(data)) > 0 {
			t.Fatalf("%s: %v", data, problems(data))
		}
	}
	// A rule that can be judged still is.
	if found := problems([]byte(strings.NewReplacer(`"one"`, `"\u0000unknown"`, "two", "broken").Replace(lamp))); len(found) != 1 || strings.Join(found[0].Path, ".") != "spec.bulbs.1" {
		t.Errorf("the problems are %v", found)
	}
}
