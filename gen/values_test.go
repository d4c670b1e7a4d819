package gen_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
)

// chartWithSchema writes a small chart into a new working directory, and returns its configuration.
func chartWithSchema(t *testing.T, schema string) *config.Config {
	t.Chdir(t.TempDir())
	check(t, os.CopyFS(".", fstest.MapFS{
		config.FileName:            {Data: []byte("{name: small, chart: {ref: ./chart}, schema: {out: schema.json}}")},
		"chart/Chart.yaml":         {Data: []byte("{apiVersion: v2, name: small, version: 1.0.0}")},
		"chart/values.schema.json": {Data: []byte(schema)},
		"chart/values.yaml":        {Data: []byte("image: {tag: a}\nconfig: {level: info}\nextraEnv: []\n")},
		"chart/templates/a.yaml":   {Data: []byte("# {{ .Values.image.tag }} {{ toJson .Values.config }} {{ toJson .Values.extraEnv }}")},
	}))
	cfg, err := config.Load(config.FileName)
	check(t, err)
	return cfg
}

func TestCheckValues(t *testing.T) {
	sdk, err := gen.Load(t.Context(), chartWithSchema(t, "{}"), gen.Options{})
	check(t, err)
	findings, err := sdk.CheckValues("v.yaml", []byte("image: {tga: b}\nconfig: {level: [1], other: 1}\nextraEnv: [{value: x}]\n"))
	check(t, err)
	var got []string
	for _, f := range findings {
		got = append(got, fmt.Sprint(f.Path, " ", f.Error()))
	}
	if diff := cmp.Diff([]string{
		`[image tga] v.yaml:1:9: values.image has no field "tga"; did you mean "tag"?`,
		`[config level] v.yaml:2:17: values.config.level must be of type string, not list`,
		`[extraEnv 0] v.yaml:3:12: values.extraEnv[0] lacks the required field "name"`,
	}, got); diff != "" {
		t.Error(diff)
	}
	if findings, err := sdk.CheckValues("v.yaml", []byte("# Nothing is set.\n")); err != nil || findings != nil {
		t.Errorf("an empty file: %v, %v", findings, err)
	}
	if _, err := sdk.CheckValues("v.yaml", []byte("a: [")); err == nil {
		t.Error("broken YAML gave no error")
	}
}

func TestRemoteSchemaIsLocked(t *testing.T) {
	var served atomic.Value
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if text := served.Load().(string); text == "" {
			http.NotFound(w, r)
		} else if r.URL.Path == "/s/log.json" {
			fmt.Fprint(w, `{"properties": {"size": {"$ref": "size.json"}}}`)
		} else {
			fmt.Fprint(w, text)
		}
	}))
	defer server.Close()
	cfg := chartWithSchema(t, `{"properties": {"log": {"$ref": "`+server.URL+`/s/log.json"}}}`)
	generate := func(text, cache string) (string, error) {
		served.Store(text)
		result, err := gen.Generate(t.Context(), cfg, gen.Options{CacheDir: cache})
		if err != nil {
			return "", err
		}
		return fmt.Sprint(result.Warnings), nil
	}
	if warnings, err := generate("", t.TempDir()); err != nil || !strings.Contains(warnings, "left open") {
		t.Fatalf("never had: %s, %v", warnings, err)
	}
	cache := t.TempDir()
	for _, text := range []string{`{"type": "integer"}`, ""} {
		if warnings, err := generate(text, cache); err != nil || warnings != "[]" {
			t.Fatalf("serving %q: %s, %v", text, warnings, err)
		}
	}
	sdk, err := gen.Load(t.Context(), cfg, gen.Options{CacheDir: cache})
	check(t, err)
	if findings, _ := sdk.CheckValues("v.yaml", []byte("log: {size: big}")); len(findings) != 1 {
		t.Errorf("log.size is not typed: %v", findings)
	}
	for text, want := range map[string]string{"": "is locked", `{"type": "string"}`: "has changed since it was locked"} {
		if _, err := generate(text, t.TempDir()); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("serving %q: error = %v, want %q", text, err, want)
		}
	}
}

func TestAValueWithTheNameOfTheOptionsReachesTheChart(t *testing.T) {
	cfg := chartWithSchema(t, `{"properties": {"helmOptions": {"properties": {"timeout": {"type": "string"}}}}}`)
	check(t, os.WriteFile("v.yaml", []byte("helmOptions: {timeout: 1m}"), 0o600))
	cfg.NodeJS.Out = "nodejs"
	converted, err := gen.ConvertValues(t.Context(), cfg, gen.Options{}, "typescript", "v.yaml")
	check(t, err)
	if got := strings.Join(strings.Fields(string(converted.Source)), " "); !strings.Contains(got, `helmOptions: { values: { helmOptions: { timeout: "1m",`) {
		t.Error(got)
	}
}
