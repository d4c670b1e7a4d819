package verdict

import (
	"fmt"
	"strings"
	"testing"
)

// The verdicts themselves are held against a real server, in tests/validate.

func crd(spec string) []byte {
	return []byte(`{"apiVersion": "apiextensions.k8s.io/v1", "spec": {"group": "a.test", "scope": "Cluster", "names": {"kind": "A"},
		"versions": [{"name": "v1", "served": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": ` + spec + `}}}}]}}`)
}

func TestPathsAndErrors(t *testing.T) {
	for _, c := range []struct{ schema, spec, want string }{
		{`{"type": "object", "additionalProperties": {"type": "array", "items": {"type": "string"}}}`, `{"a": [], "a.b[0]": ["x", 1]}`, `["spec" "a.b[0]" "1"] must be of type string`},
		{`{"type": "object", "additionalProperties": {"type": "integer", "x-kubernetes-validations": [{"rule": "self > 0"}]}}`, `{"a.b": 0}`, `["spec" "a.b"] failed rule: self > 0`},
		{`{"type": "object", "properties": {"a": {"type": "string"}}}`, `{"a": "x", "a.b": 1}`, `["spec" "a.b"] unknown field`},
		{`{"type": "object", "oneOf": [{"required": ["a"]}, {}], "properties": {"a": {"type": "string"}}}`, `{"a": "x"}`, `["spec"] must validate one and only one schema`},
		{`{"type": "object"}`, `{"": 1}`, `["spec" ""] unknown field`},
		{`{"type": "object"}`, `{}, "": 1`, `[""] unknown field`},
		{`{"type": "object", "additionalProperties": {"type": "string"}}`, `{"": 1}`, `["spec" ""] must be of type string`},
		{`{"$ref": "#/nowhere"}`, `1`, "would not take the CRD of A"},
		{`{"type": 1}`, `1`, "would not take the CRD of A"},
		{`{"type": "string"}`, `"`, "must be a JSON object"},
	} {
		kind, err := New(crd(c.schema))
		if err != nil {
			t.Fatal(err)
		}
		verdict, err := kind.Check(t.Context(), []byte(`{"apiVersion": "a.test/v1", "kind": "A", "metadata": {"name": "a"}, "spec": `+c.spec+`}`))
		got := fmt.Sprint(err)
		if len(verdict.Problems) == 1 {
			got = fmt.Sprintf("%q %s", verdict.Problems[0].Path, verdict.Problems[0].Message)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s for %s gives %s %v, want %s", c.spec, c.schema, got, verdict, c.want)
		}
	}
}
