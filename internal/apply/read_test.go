package apply

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func readText(t *testing.T, text string) ([]*Object, error) {
	t.Helper()
	objects, _, err := Read(t.Context(), Input{Files: []string{"-"}, Stdin: strings.NewReader(text)})
	return objects, err
}

func writeFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func configMap(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\n"
}

func TestSameObjectHoweverItIsSaved(t *testing.T) {
	const plain = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  namespace: b\ndata:\n  day: 2024-01-02\n"
	const asJSON = `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a", "namespace": "b"}, "data": {"day": "2024-01-02"}}`
	for name, text := range map[string]string{
		"plain":           plain,
		"CRLF and a BOM":  "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"empty documents": "---\n# Source: none\n---\n" + plain + "---\n",
		"JSON":            asJSON,
		"a list":          `{"apiVersion": "v1", "kind": "List", "items": [` + asJSON + `]}`,
		"managed fields":  strings.Replace(plain, "  name: a\n", "  name: a\n  managedFields: [{manager: x}]\n", 1),
	} {
		objects, err := readText(t, text)
		if err != nil || len(objects) != 1 {
			t.Fatalf("%s: %v, %v", name, objects, err)
		}
		const want = `{"apiVersion":"v1","data":{"day":"2024-01-02"},"kind":"ConfigMap","metadata":{"name":"a"}}`
		if got := objects[0]; string(got.body) != want || got.Namespace != "b" || got.String() != "configmap/a" {
			t.Errorf("%s: got %s in %q: %s", name, got, got.Namespace, got.body)
		}
	}
}

func TestEveryProblemIsReportedWithItsLine(t *testing.T) {
	_, err := readText(t, strings.Join([]string{
		`{kind: ConfigMap}`,
		`text`,
		`{apiVersion: v1, kind: Pod, metadata: {generateName: a-}}`,
		`{apiVersion: v1, kind: Pod}`,
		`{apiVersion: a/b/c, kind: Pod}`,
		`{apiVersion: v1, kind: Pod, metadata: {name: ../b}}`,
		`{apiVersion: v1, kind: Pod, metadata: {name: 12}}`,
		`{resources: [a.yaml]}`,
		`{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {pin: 987654}}`,
		`{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {password: hunter2!}}`,
	}, "\n---\n"))
	want := `<stdin>:1:1: not a Kubernetes object: it needs both apiVersion and kind
<stdin>:3:1: not a Kubernetes object: expected a mapping with apiVersion, kind and metadata
<stdin>:7:1: Pod has no metadata.name
<stdin>:9:14: apiVersion "a/b/c" is not of the form GROUP/VERSION
<stdin>:11:46: metadata.name "../b" may not contain '/'
<stdin>:13:46: metadata.name must be a string; put it in quotes
<stdin>:15:1: this is a kustomization; pass its folder with -k
<stdin>:17:71: stringData.pin of a Secret must be a string; put it in quotes
<stdin>:19:70: data.password of a Secret is not base64; plain text belongs in stringData`
	if err == nil {
		t.Fatal("no error")
	}
	if diff := cmp.Diff(want, err.Error()); diff != "" {
		t.Error(diff)
	}
}

func TestSources(t *testing.T) {
	dir := writeFiles(t, map[string]string{
		"a.yaml": configMap("a"), "b.yml": configMap("b"), "notes.txt": "not YAML: [",
		"sub/c.yaml":             configMap("c"),
		"app/kustomization.yaml": "namePrefix: my-\nresources: [d.txt]\n", "app/d.txt": configMap("d"),
		"tree/e.yaml": configMap("e"), "tree/below/f.yaml": configMap("f"), "empty/x.yaml": "# nothing\n",
	})
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer server.Close()
	for _, test := range []struct {
		input Input
		want  string
	}{
		{Input{Files: []string{dir}}, "a b"},
		{Input{Files: []string{dir + "/tree", dir + "/a.yaml"}, Recursive: true}, "f e a"},
		{Input{Kustomize: dir + "/app"}, "my-d"},
		{Input{Files: []string{server.URL + "/sub/c.yaml"}}, "c"},
		{Input{Files: []string{server.URL + "/gone.yaml?token=abc"}}, server.URL + "/gone.yaml: the server answered 404 Not Found"},
		{Input{Files: []string{dir + "/gone.yaml"}}, dir + "/gone.yaml: no such file or directory"},
		{Input{Files: []string{dir + "/empty"}}, "the input holds no objects"},
	} {
		objects, _, err := Read(t.Context(), test.input)
		var got []string
		for _, object := range objects {
			got = append(got, object.Name)
		}
		if err != nil {
			got = append(got, err.Error())
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%+v: got %q, want %q", test.input, got, test.want)
		}
	}
}

func TestErrorsQuoteNoSecret(t *testing.T) {
	const secret = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\nstringData:\n  password: hunter2\n"
	indented := "    " + strings.ReplaceAll(secret, "\n", "\n    ")
	for name, files := range map[string]map[string]string{
		"a literal with no key": {"kustomization.yaml": "secretGenerator: [{name: a, literals: [password=hunter2, oops]}]"},
		"a repeated literal":    {"kustomization.yaml": "secretGenerator: [{name: a, literals: [a=hunter2, a=hunter2]}]"},
		"literals as text":      {"kustomization.yaml": "secretGenerator: [{name: a, literals: hunter2}]"},
		"a bad env file":        {"kustomization.yaml": "secretGenerator: [{name: a, envs: [e]}]", "e": "a=hunter2\xff\n"},
		"no name":               {"kustomization.yaml": "resources: [s.yaml]", "s.yaml": strings.Replace(secret, "name: a", "nome: a", 1)},
		"no kind":               {"kustomization.yaml": "resources: [s.yaml]", "s.yaml": strings.Replace(secret, "kind: Secret\n", "", 1)},
		"twice":                 {"kustomization.yaml": "resources: [s.yaml, t.yaml]", "s.yaml": secret, "t.yaml": secret},
		"an alias by accident":  {"kustomization.yaml": "resources: [s.yaml]", "s.yaml": strings.Replace(secret, "hunter2", "*hunter2", 1)},
		"a patch for nothing":   {"kustomization.yaml": "patches:\n- patch: |\n" + indented},
		"a broken patch":        {"kustomization.yaml": "patches:\n- patch: |\n" + indented + "- ["},
		"a one-line patch":      {"kustomization.yaml": `patches: [{patch: "{stringData: {a: hunter2}}"}]`},
		"a merge with nothing":  {"kustomization.yaml": "secretGenerator: [{name: a, behavior: merge, literals: [a=hunter2]}]"},
	} {
		_, _, err := Read(t.Context(), Input{Kustomize: writeFiles(t, files)})
		if err == nil || strings.Contains(err.Error(), "hunter2") || strings.Contains(err.Error(), "104 117 110") {
			t.Errorf("%s: %v", name, err)
		}
		t.Log(err)
	}
	for _, value := range []string{"*hunter2", "!!int hunter2", `"hunter2\q"`, "hunter2: a: b", "@hunter2"} {
		if _, err := readText(t, strings.Replace(secret, "hunter2", value, 1)); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", value, err)
		}
	}
}

func TestRedact(t *testing.T) {
	objects, err := readText(t, `{apiVersion: v1, kind: Secret, metadata: {name: a},
  data: {password: aHVudGVyMg==}, stringData: {key: "first line\nsecond \"line\"\n", pin: "e"}}`)
	if err != nil {
		t.Fatal(err)
	}
	for message, want := range map[string]string{
		"denied: hunter2 is weak":              "denied: (redacted) is weak",
		`bad "aHVudGVyMg=="`:                   `bad "(redacted)"`,
		`bad "first line\nsecond \"line\"\n"`:  `bad "(redacted)"`,
		"bad first line\nsecond \"line\"\n...": "bad (redacted)\n(redacted)\n...",
		"the pin e is refused":                 "the pin (redacted) is refused",
	} {
		if got := objects[0].redact(message); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestHooksThatNoInstallRunsAreLeftOut(t *testing.T) {
	var stream strings.Builder
	for _, events := range []string{"pre-delete", "post-delete, Pre-Rollback", "test", "test-success", "post-install,pre-delete", "pre-upgrade", "post-upgrade,pre-delete", "crd-install"} {
		fmt.Fprintf(&stream, "---\n{apiVersion: batch/v1, kind: Job, metadata: {name: %s, annotations: {helm.sh/hook: %q}}}\n", strings.Split(events, ",")[0], events)
	}
	stream.WriteString("---\n{apiVersion: v1, kind: Pod, metadata: {generateName: probe-, annotations: {helm.sh/hook: test}}}")
	objects, leftOut, err := Read(t.Context(), Input{Files: []string{"-"}, Stdin: strings.NewReader(stream.String())})
	if err != nil {
		t.Fatal(err)
	}
	if got, want := fmt.Sprint(objects), "[job.batch/post-install job.batch/pre-upgrade job.batch/crd-install]"; got != want {
		t.Errorf("to apply: %s, want %s", got, want)
	}
	var said []string
	for _, hook := range leftOut {
		said = append(said, hook.String())
	}
	if diff := cmp.Diff([]string{
		"<stdin>:2:1: left out job.batch/pre-delete, which is a Helm hook for pre-delete",
		"<stdin>:4:1: left out job.batch/post-delete, which is a Helm hook for post-delete and pre-rollback",
		"<stdin>:6:1: left out job.batch/test, which is a Helm hook for test",
		"<stdin>:8:1: left out job.batch/test-success, which is a Helm hook for test-success",
		"<stdin>:14:1: left out job.batch/post-upgrade, which is a Helm hook for pre-delete",
		"<stdin>:18:1: left out pod/probe-, which is a Helm hook for test",
	}, said); diff != "" {
		t.Error(diff)
	}
}

func TestADownloadIsRetriedAndBounded(t *testing.T) {
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/hangs" {
			<-r.Context().Done()
		} else if requests.Add(1) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
		} else {
			fmt.Fprint(w, `{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}`)
		}
	}))
	defer server.Close()
	if objects, _, err := Read(t.Context(), Input{Files: []string{server.URL + "/flaky"}}); len(objects) != 1 {
		t.Errorf("after a 503: %v", err)
	}
	_, _, err := Read(t.Context(), Input{Files: []string{server.URL + "/hangs?token=abc"}, Timeout: time.Millisecond})
	if want := server.URL + "/hangs: not downloaded within 1ms; --timeout allows more"; fmt.Sprint(err) != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
