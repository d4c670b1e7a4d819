package usage

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"helm.sh/helm/v4/pkg/chart/common"
	helm "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/subcharts"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/helmrender"
)

func trace(template string, files map[string]string, diags *diag.List) *Analysis {
	c := &helm.Chart{Metadata: &helm.Metadata{Name: "demo"}, Templates: []*common.File{{Name: "templates/t.yaml", Data: []byte(template)}}}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		c.Files = append(c.Files, &common.File{Name: name, Data: []byte(files[name])})
	}
	return Trace(subcharts.Tree(c, "chart"), diags)
}

func TestFileReads(t *testing.T) {
	files := map[string]string{"a.txt": `{{ .Files.Get "b.txt" }}`, "b.txt": "", "dir/c.json": "", "dir/d.yaml": ""}
	const all = "a.txt:1 b.txt:1 dir/c.json:1 dir/d.yaml:1"
	for template, want := range map[string]string{
		`{{ .Values.a }}`:                  "",
		`{{ .Files.Lines "b.txt" }}`:       "b.txt:3",
		`{{ tpl (.Files.Get "a.txt") . }}`: "a.txt:3 b.txt:3",
		`{{ range $p, $_ := .Files.Glob "dir/*.json" }}{{ $.Files.Get $p }}{{ end }}`: "dir/c.json:2",
		`{{ (.Files.Glob "dir/*").AsConfig }}`:                                        "dir/c.json:2 dir/d.yaml:2",
		`{{ .Files.Get (printf "dir/%s" .Values.a) }}`:                                "dir/c.json:1 dir/d.yaml:1",
		`{{ .Files.Get .Values.a }}`:                                                  all,
		`{{ .Files.Get (lower "B.TXT") }}`:                                            all,
		`{{ .Files.Get (replace "a" "b" "a.txt") }}`:                                  all,
		`{{ .Files.Get (printf "dir/%s" (lower "C.JSON")) }}`:                         all,
		`{{ .Files.Get "absent.txt" }}`:                                               "",
		`{{ range $p, $_ := .Files }}{{ end }}`:                                       all,
		`{{ define "t" }}{{ .Files.Get "b.txt" }}{{ end }}{{ include .Values.a . }}`:  all,
	} {
		reads := trace(template, files, &diag.List{}).FileReads
		var got []string
		for _, name := range slices.Sorted(maps.Keys(files)) {
			var best Precision
			for _, read := range reads {
				if read.Matches(name) {
					best = max(best, read.Precision)
				}
			}
			if best > 0 {
				got = append(got, fmt.Sprintf("%s:%d", name, best))
			}
		}
		if diff := cmp.Diff(want, strings.Join(got, " ")); diff != "" {
			t.Errorf("%s\n%s", template, diff)
		}
	}
}

// Whenever a template writes a word, every condition that the analysis gives for that word holds.
func TestConditionsAreNecessary(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 11))
	var condition, body func(depth int) string
	condition = func(depth int) string {
		switch choice := random.IntN(8); {
		case depth == 0 || choice < 2:
			return "$.Values." + string(rune('a'+random.IntN(3)))
		case choice == 2:
			return `(eq $.Values.a $.Values.b)`
		case choice == 3:
			return `(include "helper" $)`
		case choice == 4:
			return "(not " + condition(depth-1) + ")"
		default:
			return "(" + []string{"and", "or", "default"}[choice-5] + " " + condition(depth-1) + " " + condition(depth-1) + ")"
		}
	}
	body = func(depth int) string {
		if depth == 0 {
			return []string{"WORD", "other", "other"}[random.IntN(3)]
		}
		return "{{ $on := " + condition(2) + " }}{{ if $on }}" + body(depth-1) + "{{ else }}" + body(depth-1) + "{{ end }}"
	}
	conditions := 0
	for range 300 {
		template := `{{ define "helper" }}{{ if not .Values.c }}yes{{ end }}{{ end }}` + body(1+random.IntN(2))
		analysed := trace(template, nil, &diag.List{}).Templates[0]
		found, when := analysed.Writes(func(text string) bool { return text == "WORD" }, false, func(model.ValuePath) bool { return true })
		conditions += len(when)
		for bits := range 8 {
			values := map[string]any{"a": bits&1 != 0, "b": bits&2 != 0, "c": bits&4 != 0}
			rendered, err := helmrender.Render(subcharts.Clone(analysed.Chart.Chart), values)
			if err != nil {
				t.Fatal(err)
			}
			fails := func(c model.Condition) bool {
				return !slices.ContainsFunc(c, func(s model.Switch) bool { return values[s.Path[0]] != s.Negated })
			}
			if rendered["demo/templates/t.yaml"] == "WORD" && (!found || slices.ContainsFunc(when, fails)) {
				t.Fatalf("%s\nwrites the word for %v, but needs %v", template, values, when)
			}
		}
	}
	if conditions < 100 {
		t.Errorf("only %d conditions were found, so little was checked", conditions)
	}
}
