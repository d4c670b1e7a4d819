package gen_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"helm.sh/helm/v4/pkg/chart/common"
	helm "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
)

func TestValidateAgainstTheNextRelease(t *testing.T) {
	t.Chdir(t.TempDir())
	server := httptest.NewServer(http.FileServer(http.Dir("repo")))
	defer server.Close()
	index := "apiVersion: v1\nentries:\n  pins:\n"
	for version, field := range map[string]string{"1.0.0": "size", "2.0.0": "sizes"} {
		_, err := chartutil.Save(&helm.Chart{
			Metadata: &helm.Metadata{APIVersion: "v2", Name: "pins", Version: version},
			Raw:      []*common.File{{Name: "values.yaml", Data: []byte(field + ": 1")}},
			Files:    []*common.File{{Name: "crds/pins.yaml", Data: []byte(strings.Replace(pinCRD, "size", field, 1))}},
			// One of the two schemas that this refers to is not served.
			Schema: []byte(`{"properties": {"a": {"$ref": "` + server.URL + `/there.json#/definitions/a"}, "b": {"$ref": "` + server.URL + `/gone.json#/definitions/b"}}}`),
		}, "repo")
		check(t, err)
		index += fmt.Sprintf("  - {name: pins, version: %s, urls: [pins-%[1]s.tgz]}\n", version)
	}
	for name, text := range map[string]string{
		"repo/index.yaml": index, "repo/there.json": `{"definitions": {"a": {"type": "integer", "multipleOf": 2}}}`,
		config.FileName: "{name: pins, chart: {ref: pins, version: 1.0.0, repo: '" + server.URL + "'}, jsonschema: {out: mine/schemas}}",
		"values.yaml":   "{size: 2, a: 2, b: any}", "odd.yaml": "a: 1", "pin.yaml": pin("name: a", "size: 1"),
	} {
		check(t, os.WriteFile(name, []byte(text), 0o600))
	}
	cfg, err := config.Load(config.FileName)
	check(t, err)
	options := gen.Options{CacheDir: t.TempDir()}
	_, err = gen.Generate(t.Context(), cfg, options)
	check(t, err)
	check(t, os.Rename("pin.yaml", "mine/pin.yaml"))

	for _, c := range []struct{ version, values, want string }{
		{"", "values.yaml", "0 findings in 1 resource and 1 values file, against pins 1.0.0\n"},
		{"", "odd.yaml", "odd.yaml:1:1: a: multipleOf: got 1, want 2\n1 finding in 1 resource and 1 values file, against pins 1.0.0\n"},
		{"2.x", "values.yaml", `mine/pin.yaml:2:67: Pin a: spec.size: unknown field; did you mean "sizes"?
values.yaml:1:2: size: unknown field; did you mean "sizes"?
2 findings in 1 resource and 1 values file, against pins 2.0.0
`},
	} {
		result, err := gen.Validate(t.Context(), cfg, options, c.version, []string{"mine", c.values})
		check(t, err)
		if got := string(result.Text()); got != c.want || result.Failed() == strings.HasPrefix(c.want, "0") {
			t.Errorf("%+v gives:\n%s", c, got)
		}
	}
	if result, err := gen.Check(t.Context(), cfg, options); err != nil || len(result.Changes.Changed) > 0 {
		t.Errorf("validate has changed the lock: %v", err)
	}
}
