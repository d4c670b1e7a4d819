package usage

import (
	"testing"

	"github.com/crd2sdk/crd2sdk/gen/diag"
)

// FuzzTrace checks that any template gives a tree of values, each with a position, and at worst a warning.
func FuzzTrace(f *testing.F) {
	f.Add("kind: Pod\nspec:\n  {{- with .Values.a }}\n  b: {{ toYaml . | nindent 4 }}\n  {{- else }}\n  - {{ .Values.c | quote }}\n  {{- end }}")
	f.Add(`{{ define "t" }}{{ range $k, $v := . }}{{ $k }}: {{ include "t" $v }}{{ end }}{{ end }}{{ template "t" .Values }}`)
	f.Add(`{{ $d := dict "a" .Values.a }}{{ $_ := set $d "self" $d }}{{ merge $d $d .Values.b | toYaml | fromYaml | keys | first }}`)
	f.Add(`{{ dig "a" "b" 1 .Values.AsMap | printf "%s %d" (index (list 1 .Values.c) 1) }}{{ tpl (.Files.Get "f") $ | indent 2 }}`)
	f.Add(`{{ if or (kindIs "map" .Values.a) (hasKey .Values "b") }}{{ pick .Values.c "d" | values | join "," }}{{ end }}{{ ternary 1 2 (has 1 .Values.e) }}`)
	f.Fuzz(func(t *testing.T, text string) {
		var diags diag.List
		root := trace(text, map[string]string{"f": text}, &diags).Values
		if err := diags.Err(); err != nil {
			t.Error(err)
		}
		checkTree(t, root, map[*Value]bool{})
	})
}

func checkTree(t *testing.T, v *Value, seen map[*Value]bool) {
	if seen[v] {
		t.Fatal("two paths lead to one value")
	}
	seen[v] = true
	for name, field := range v.Fields {
		if name != "global" && field.Pos().Line < 1 {
			t.Errorf("%q has no position", name)
		}
		checkTree(t, field, seen)
	}
	if v.Each != nil {
		checkTree(t, v.Each, seen)
	}
}
