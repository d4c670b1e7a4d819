package values

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"
	"helm.sh/helm/v4/pkg/chart/loader/archive"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/subcharts"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/usage"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

var update = flag.Bool("update", false, "rewrite the expected outlines")

func chartOf(files []txtar.File) (*chart.Chart, error) {
	var buffered []*archive.BufferedFile
	for _, f := range files {
		buffered = append(buffered, &archive.BufferedFile{Name: f.Name, Data: f.Data})
	}
	return loader.LoadFiles(buffered)
}

func read(c *chart.Chart, diags *diag.List) *model.Type {
	tree := subcharts.Tree(c, "chart")
	return Read(tree, func() *usage.Analysis { return usage.Trace(tree, diags) }, nil, serveNothing(diags), diags)
}

func serveNothing(diags *diag.List) Fetch {
	return func(address string, at diag.Pos) *yamldoc.File {
		diags.Warnf(at, "asked for %s", address)
		return nil
	}
}

func smallChart(values, template string) []txtar.File {
	return []txtar.File{
		{Name: "Chart.yaml", Data: []byte("{apiVersion: v2, name: small, version: 1.0.0}")},
		{Name: "values.yaml", Data: []byte(values)}, {Name: "templates/all.yaml", Data: []byte(template)},
	}
}

// describeChart returns the diagnostics and the outline of a chart's values.
func describeChart(t *testing.T, files []txtar.File) string {
	t.Helper()
	c, err := chartOf(files)
	if err != nil {
		t.Fatal(err)
	}
	var diags diag.List
	values := read(c, &diags)
	checkModel(t, c, values)
	var out strings.Builder
	if err := diags.Err(); err != nil {
		fmt.Fprintln(&out, err)
	}
	for _, warning := range diags.Warnings() {
		fmt.Fprintln(&out, warning)
	}
	return out.String() + outline(values)
}

// TestCases runs testdata/*.txtar: a chart, and last the outline of its values.
func TestCases(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			cased, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			files, want := slices.Clone(cased.Files[:len(cased.Files)-1]), &cased.Files[len(cased.Files)-1]
			got := describeChart(t, files)
			if *update {
				want.Data = []byte(got)
				if err := os.WriteFile(path, txtar.Format(cased), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if diff := cmp.Diff(string(want.Data), got); diff != "" {
				t.Error(diff)
			}

			for i, f := range files {
				files[i].Data = bytes.ReplaceAll(f.Data, []byte("\n"), []byte("\r\n"))
				if f.Name == "values.yaml" {
					files[i].Data = append([]byte("\ufeff"), files[i].Data...)
				}
			}
			slices.Reverse(files)
			if diff := cmp.Diff(got, describeChart(t, files)); diff != "" {
				t.Error("saved on Windows, in another order:", diff)
			}
		})
	}
}

func TestUndocumentedValuesAreMarked(t *testing.T) {
	c, err := chartOf(smallChart("# How many.\ndescribed: 1\nbare: 2\n", "f: {{ .Values.onlyHere }}"))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range read(c, &diag.List{}).Fields {
		if f.Name != "global" {
			got = append(got, fmt.Sprintf("%s undocumented=%v listed=%v", f.Name, f.Undocumented, f.Listed))
		}
	}
	want := []string{"bare undocumented=true listed=true", "described undocumented=false listed=true", "onlyHere undocumented=true listed=false"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTemplatesThatNeverEnd(t *testing.T) {
	var doubling strings.Builder
	for i := range 60 {
		fmt.Fprintf(&doubling, `{{ define "t%d" }}{{ include "t%d" (list .) }}{{ include "t%[2]d" (list .) }}{{ end }}`, i, i+1)
	}
	got := describeChart(t, smallChart("size: 1\n", doubling.String()+`{{ include "t0" . }}`))
	if !strings.Contains(got, "steps to follow") || !strings.Contains(got, "size: integer") {
		t.Errorf("want a warning and the default's type, got:\n%s", got)
	}
}

// FuzzRead runs the comment and template readers together, and checks what must hold for any chart.
func FuzzRead(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		cased, err := txtar.ParseFile(path)
		if err != nil {
			f.Fatal(err)
		}
		var values, templates []byte
		for _, file := range cased.Files {
			if file.Name == "values.yaml" {
				values = file.Data
			} else if strings.HasPrefix(file.Name, "templates/") {
				templates = append(templates, file.Data...)
			}
		}
		f.Add(string(values), string(templates))
	}
	f.Fuzz(func(t *testing.T, values, template string) {
		c, err := chartOf(smallChart(values, template))
		if err != nil {
			return
		}
		var diags diag.List
		first := read(c, &diags)
		if diags.Err() != nil {
			return
		}
		checkFields(t, first, "values", map[*model.Type]bool{})
		for _, root := range yamldoc.ParseValues("values.yaml", []byte(values), &diags) {
			checkFit(t, root, first, "values")
		}
		if diff := cmp.Diff(outline(first), outline(read(c, &diags))); diff != "" {
			t.Error("two runs differ:", diff)
		}
	})
}

func TestNoCredentialIsDocumented(t *testing.T) {
	cased, err := txtar.ParseFile("testdata/credentials.txtar")
	if err != nil {
		t.Fatal(err)
	}
	if got := describeChart(t, cased.Files[:len(cased.Files)-1]); strings.Contains(got, "CANARY") {
		t.Error(got)
	}
}
