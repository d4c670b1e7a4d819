package chart_test

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"
	"helm.sh/helm/v4/pkg/chart/loader/archive"
	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/crd2sdk/crd2sdk/gen/internal/read/chart"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

var update = flag.Bool("update", false, "rewrite the expected results in testdata")

// A case holds a chart's files, and optionally "set" (one --set on each line) and "f" (a values file).
// SPEC(things) stands for the spec of a CRD. "want" has the kinds found and the plan, or the errors.
func TestCases(t *testing.T) {
	cases, _ := filepath.Glob("testdata/*.txtar")
	if len(cases) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range cases {
		t.Run(filepath.Base(path), func(t *testing.T) {
			ar, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			inputs, want := ar.Files[:len(ar.Files)-1], &ar.Files[len(ar.Files)-1]
			pkg, got := run(t, inputs)
			if *update {
				want.Data = []byte(got)
				if err := os.WriteFile(path, txtar.Format(ar), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if diff := cmp.Diff(string(want.Data), got); diff != "" {
				t.Error(diff)
			}
			if pkg == nil {
				return
			}
			keptCRDs(t, pkg, nil)
			for name, data := range pkg.Assets {
				if bytes.Contains(data, []byte("hunter2")) {
					t.Errorf("%s holds a value given with --set", name)
				}
			}

			slices.Reverse(inputs)
			if again, _ := run(t, inputs); !maps.EqualFunc(again.Assets, pkg.Assets, bytes.Equal) {
				t.Error("the assets depend on the order of the files")
			}
			for i, file := range inputs {
				inputs[i].Data = bytes.ReplaceAll(file.Data, []byte("\n"), []byte("\r\n"))
			}
			windows, again := run(t, inputs)
			if again != got {
				t.Fatalf("with CRLF: %s", again)
			}
			keptCRDs(t, windows, nil)
		})
	}
}

func run(t *testing.T, inputs []txtar.File) (*model.Package, string) {
	t.Helper()
	const spec = "spec: {group: example.test, scope: Cluster, names: {plural: ${1}, kind: K${1}}, " +
		"versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}"
	src := chart.Source{}
	files := map[string][]byte{"Chart.yaml": []byte("{apiVersion: v2, name: demo, version: 1.0.0}")}
	for _, file := range inputs {
		switch file.Name {
		case "set":
			src.Set = strings.Fields(string(file.Data))
		case "f":
			src.Values = []yamldoc.File{{Name: "f.yaml", Data: file.Data}}
		default:
			files[file.Name] = regexp.MustCompile(`SPEC\((\w+)\)`).ReplaceAll(file.Data, []byte(spec))
		}
	}
	var buffered []*archive.BufferedFile
	for name, data := range files {
		buffered = append(buffered, &archive.BufferedFile{Name: name, Data: data})
	}
	var err error
	if src.Chart, err = loader.LoadFiles(buffered); err != nil {
		t.Fatal(err)
	}
	pkg, err := plan(src)
	if err != nil {
		return nil, err.Error() + "\n"
	}
	var names []string
	for _, c := range pkg.CRDs {
		names = append(names, c.Name)
	}
	return pkg, strings.ReplaceAll(strings.TrimSpace(fmt.Sprintf("types %v\n%s", names, summary(pkg.Install)))+"\n", ".example.test", "")
}

func FuzzTemplate(f *testing.F) {
	for _, seed := range []string{
		"{{ if or (index .Values \"a\" \"crd\") (and $.Values.b (.Values.c).d) }}\nkind: CustomResourceDefinition\n{{ end }}",
		"{{ with $x := .Values }}{{ get $x }}{{ else }}{{ template \"t\" }}{{ end }}\nkind: 'CustomResourceDefinition'\n--- [",
		"{{ required \"\" .Values.a }}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		inputs := []txtar.File{{Name: "templates/t.yaml", Data: []byte(text)}}
		_, first := run(t, inputs)
		if _, second := run(t, inputs); first != second {
			t.Errorf("first %q, then %q", first, second)
		}
	})
}
