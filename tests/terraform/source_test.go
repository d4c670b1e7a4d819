package terraform_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// toolsCRD has a group of its own for each name, since the tests share a cluster.
func toolsCRD(name string, fields ...string) string {
	return fmt.Sprintf(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: tools.%[1]s.example.com
spec:
  group: %[1]s.example.com
  scope: Namespaced
  names: {kind: Tool, plural: tools}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {%[2]s: {type: integer}}}}}}}
`, name, strings.Join(fields, ": {type: integer}, "))
}

// chart returns the folder of one whose ConfigMap shows its version and its values.
func (w *workspace) chart(name, version string, files map[string]string) string {
	all := fstest.MapFS{
		"Chart.yaml":  {Data: []byte("{apiVersion: v2, name: " + name + ", version: " + version + "}")},
		"values.yaml": {Data: []byte("{size: 1, auth: {user: nobody, password: ''}, labels: {team: a}, flags: [a]}")},
		"templates/cm.yaml": {Data: []byte(`{apiVersion: v1, kind: ConfigMap, metadata: {name: ` + name + `}, data: {version: "{{ .Chart.Version }}", values: ` +
			`{{ list .Values.size .Values.auth.user .Values.auth.password .Values.labels .Values.flags | toJson | quote }}}}`)},
	}
	for file, text := range files {
		all[file] = &fstest.MapFile{Data: []byte(text)}
	}
	dir := w.t.TempDir()
	w.must(os.CopyFS(dir, all))
	return dir
}

// publish serves charts from a repository, and generates the modules from the first.
func (w *workspace) publish(name string, charts ...string) {
	rig.Need(w.t, "helm")
	folder := w.t.TempDir()
	repository := httptest.NewServer(http.FileServer(http.Dir(folder)))
	w.t.Cleanup(repository.Close)
	rig.Output(w.t, w.cluster.Command(w.t, "helm", append([]string{"package", "--destination", folder}, charts...)...))
	rig.Output(w.t, w.cluster.Command(w.t, "helm", "repo", "index", folder))
	w.generate(".", &config.Config{Name: name, Chart: config.Chart{Ref: charts[0], Repo: repository.URL, Version: "1.0.0"}})
	w.operator("")
	w.run(0, "init")
}

func (w *workspace) operator(arguments string) {
	w.write("main.tf", "module \"operator\" {\n  source = \"./modules/chart\"\n"+arguments+"\n}\n")
}

func (w *workspace) expectData(name, key, want string) {
	w.t.Helper()
	if got := w.cluster.Kubectl(w.t, "get", "configmap", name, "-o", "jsonpath={.data."+key+"}"); got != want {
		w.t.Errorf("the chart has the %s %s, want %s", key, got, want)
	}
}

func TestAnotherVersionBringsItsOwnCRDs(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.publish("versioned",
		w.chart("versioned", "1.0.0", map[string]string{"crds/tools.yaml": toolsCRD("versioned", "weight")}),
		w.chart("versioned", "2.0.0", map[string]string{"crds/tools.yaml": toolsCRD("versioned", "weight", "teeth")}))
	// Helm 3 would take this folder for the chart.
	w.must(os.CopyFS(filepath.Join(w.dir, "versioned"), os.DirFS(w.chart("versioned", "1.0.0", map[string]string{"templates/cm.yaml": ""}))))
	w.apply()
	w.expectData("versioned", "version", "1.0.0")

	w.operator(`helm_version = "2.0.0"`)
	w.apply()
	w.plan(noChanges)
	w.expectData("versioned", "version", "2.0.0")
	expectText(t, w.cluster.Kubectl(t, "get", "crd", "tools.versioned.example.com", "-o", "json"), `"teeth"`)

	w.operator(`helm_version = "3.0.0"`)
	expectText(t, w.plan(invalid), "cannot fetch the chart")
}

func TestAnotherChartThatWouldDeleteItsCRDsIsRefused(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	unkept := map[string]string{"templates/tools.yaml": toolsCRD("unkept", "weight")}
	mirror := w.chart("unkept", "1.0.0", unkept)
	w.publish("unkept", mirror, w.chart("unkept", "2.0.0", unkept))
	for _, other := range []string{`helm_version = "2.0.0"`, fmt.Sprintf("helm_chart = %q", mirror)} {
		w.operator(other)
		expectText(t, w.plan(invalid), "no keep policy on CRD tools.unkept.example.com", "accept that with helm_delete_crds")
	}
	// A mirror of the repository has the same chart, so the module's own copy is installed.
	w.operator(`helm_repository = "http://127.0.0.1:1"`)
	w.apply()
	if w.destroy(); !w.cluster.Get(t, rig.CRDs+"tools.unkept.example.com", nil) {
		t.Error("the destroy has deleted the CRD")
	}
}

func TestValuesFilesAreCheckedAndLayered(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.publish("layered", w.chart("layered", "1.0.0", nil))
	w.operator(`helm_values = [file("first.yaml"), "size: 3"]` + "\nauth = { user = \"typed\" }\nother_values = { labels = { tier = \"b\" } }")
	for text, want := range map[string]string{
		"auth: {pasword: hunter2}":     `auth.pasword: unknown field; did you mean "password"?`,
		"flags: hunter2":               "flags: must be a list",
		"size: 1\nauth: {a: hunter2\n": "helm_values[0]:",
		"hunter2":                      "must be the text of a values file",
	} {
		w.write("first.yaml", text)
		output := w.plan(invalid)
		expectText(t, output, want)
		expectHidden(t, output, "hunter2")
	}
	w.write("first.yaml", "\ufeff# Ours.\r\nsize: 2\r\nauth: {user: filed, password: hunter2}\r\n---\r\nlabels: {team: null}\r\nflags: []\r\n")
	expectHidden(t, w.apply(), "hunter2")
	w.expectData("layered", "values", `[3,"typed","hunter2",{"tier":"b"},[]]`)
	w.plan(noChanges)

	// With no values at all, Helm would keep the old ones.
	w.operator("")
	expectHidden(t, w.apply(), "hunter2")
	w.expectData("layered", "values", `[1,"nobody","",{"team":"a"},["a"]]`)
	w.plan(noChanges)
}

func TestMoveThatAPlanCannotJudgeIsRefused(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	w.publish("blind", w.chart("blind", "1.0.0", nil))
	w.apply()
	w.write("later.tf", later)
	w.operator("helm_namespace = local.later.text")
	expectText(t, w.failedApply(), "cannot tell whether that is safe")
	w.expectData("blind", "version", "1.0.0")
}
