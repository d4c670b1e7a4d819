package validate_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/tests/internal/npm"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

func TestAnEditorReadsTheSchemas(t *testing.T) {
	t.Parallel()
	rig.Need(t, "node", "npm")
	check(t, npm.Prepare(t.TempDir()))
	dir := schemas(t, config.Config{Name: "hard", CRDs: []string{"testdata/hard/crds"}, Chart: config.Chart{Ref: rig.OrchardChart()}})
	const engine = "apiVersion: hard.test/v1\nkind: Engine\nmetadata: {name: a}\nspec:\n"
	// The server is asked what it has to say of a document, and of the first key in its last line.
	cases := []struct{ Schema, Text, problem, hover string }{
		{"hard.test/engine_v1.json", engine + "  code: Abc\n  port: 80\n  every: 1h\n  since: null\n  fuel: diesel", "", "What the engine burns"},
		{"hard.test/engine_v1.json", engine + "  fuel: diesel\n  replicsa: 1", "replicsa is not allowed", ""},
		{"all.json", engine + "  fuel: diesel", "", "What the engine burns"},
		{"all.json", engine + "  fuel: coal", "Valid values", ""},
		{"all.json", "apiVersion: v1\nkind: ConfigMap\ndata: {a: b}", "", ""},
		{"values.schema.json", "nodeSelector: null\nresources: {limits: {cpu: 1}}\nreplicaCount: 2", "", "Number of operator pods"},
		{"values.schema.json", "tolerations: []", "", "Taints that"},
		{"values.schema.json", "image: {tga: a}", "tga is not allowed", ""},
		{"values.schema.json", "tolerations: [{kye: a}]", "kye is not allowed", ""},
	}
	output, err := npm.Run("", "node", "testdata/editor.mjs", npm.Module("yaml-language-server/bin/yaml-language-server"), dir, string(marshal(t, cases)))
	check(t, err)
	var answers []struct{ Problems, Hover string }
	if json.Unmarshal([]byte(output), &answers) != nil || len(answers) != len(cases) {
		t.Fatal(output)
	}
	for i, c := range cases {
		got := answers[i]
		if (c.problem == "") != (got.Problems == "") || !strings.Contains(got.Problems, c.problem) || !strings.Contains(got.Hover, c.hover) {
			t.Errorf("%s\nwith %s gives %+v, want %q and %q", c.Text, c.Schema, got, c.problem, c.hover)
		}
	}
}
