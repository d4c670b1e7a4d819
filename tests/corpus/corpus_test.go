// Package corpus_test holds the generator against real projects. Without $CORPUS it skips.
package corpus_test

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/tests/corpus/checks"
	"github.com/crd2sdk/crd2sdk/tests/internal/corpus"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// TestPartOfTheCorpus runs the projects that fit CI's time. `make corpus` runs them all.
func TestPartOfTheCorpus(t *testing.T) {
	results, err := checks.Check(t.Context(), corpus.All(t, "cert-manager", "keda", "traefik-2.2"), func(string) {})
	check(t, err)
	for _, r := range results {
		if err := r.Err(); err != nil || r.Exact != len(r.Examples) {
			t.Errorf("%s: %d of %d resources: %v", r.Name, r.Exact, len(r.Examples), err)
		}
	}
}

func leavesOf(t *testing.T, cfg config.Config) corpus.Leaves {
	cfg.CRDs = nil
	sdk, err := gen.Load(t.Context(), &cfg, gen.Options{})
	check(t, err)
	return corpus.CountLeaves(sdk.Package.Chart.Values)
}

func TestPrecision(t *testing.T) {
	for _, p := range corpus.All(t) {
		if p.Chart == "" {
			continue
		}
		l := leavesOf(t, p.Config())
		t.Logf("| %s | %d | %.1f%% | %.1f%% |", p.Name, l.All, l.Percent(l.Precise), l.Percent(l.Documented))
		if l.All == 0 || l.Percent(l.Precise) < 90 {
			t.Errorf("%s: the target is 90%% precise", p.Name)
		}
	}
}

func TestCountLeaves(t *testing.T) {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, fstest.MapFS{
		"Chart.yaml":       {Data: []byte("{apiVersion: v2, name: small, version: 1.0.0}")},
		"values.yaml":      {Data: []byte("# Described.\na: 1\nb: {c: [x], d: {}}\nmaxSurge: 1\ne:\naffinity: {}\n")},
		"templates/t.yaml": {Data: []byte("f: {{ .Values.onlyHere }}")},
	}))
	if got, want := leavesOf(t, config.Config{Name: "small", Chart: config.Chart{Ref: dir}}), (corpus.Leaves{All: 6, Precise: 4, Documented: 1}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestTargets(t *testing.T) {
	targets := corpus.MeasureTargets(t.Context(), corpus.All(t))
	t.Log("\n" + targets.Table())
	check(t, targets.Err())
}

func TestMeasureTargets(t *testing.T) {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, fstest.MapFS{
		"small/chart/Chart.yaml":       {Data: []byte("{apiVersion: v2, name: small, version: 1.0.0}")},
		"small/chart/values.yaml":      {Data: []byte("size: 1\nconfig: {level: a}\n")},
		"small/chart/templates/t.yaml": {Data: []byte("size: {{ .Values.size }}\nlevel: {{ .Values.config.level }}\nconfig: {{ toJson .Values.config }}")},
		"small/values/fits.yaml":       {Data: []byte("config: {other: 1}")},
		"small/values/unread.yaml":     {Data: []byte("gone: 1")},
		"small/values/fault.yaml":      {Data: []byte("size: big")},
		"broken/chart/Chart.yaml":      {Data: []byte("[")},
	}))
	projects, err := corpus.Projects(dir)
	check(t, err)
	targets := corpus.MeasureTargets(t.Context(), projects)
	for _, row := range []string{"generate | 1 of 2 |", "fit | 2 of 3 |", "Precise values | 2 of 2 |", "caught | 2 of 3 |"} {
		if !strings.Contains(targets.Table(), row) {
			t.Errorf("no row with %q in\n%s", row, targets.Table())
		}
	}
	if targets.Err() == nil {
		t.Error("missed targets gave no error")
	}
}
