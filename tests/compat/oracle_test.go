// Package compat_test holds `crd2sdk diff` against Go's type checker: a program that uses every promised name of the old
// SDK is compiled with the new one.
package compat_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/txtar"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/compat"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/tests/internal/corpus"
	"github.com/crd2sdk/crd2sdk/tests/internal/goapi"
)

func TestRuleCases(t *testing.T) {
	paths, _ := filepath.Glob("../../gen/compat/testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			files, err := txtar.FS(archive)
			if err != nil {
				t.Fatal(err)
			}
			dir := t.TempDir()
			if err := os.CopyFS(dir, files); err != nil {
				t.Fatal(err)
			}
			holdAgainstConsumer(t, dir+"/old", dir+"/new")
		})
	}
}

func TestHistory(t *testing.T) {
	dir := corpus.Dir(t)
	for _, step := range [][2]string{
		{"cert-manager-1.5/chart", "cert-manager-1.15/chart"}, {"cert-manager-1.15/chart", "cert-manager/chart"},
		{"cert-manager/chart", "cert-manager-1.15/chart"}, {"traefik-2.2/crds", "traefik/crds"},
	} {
		t.Run(step[0]+" to "+step[1], func(t *testing.T) {
			held := holdAgainstConsumer(t, filepath.Join(dir, step[0]), filepath.Join(dir, step[1]))
			t.Logf("%d of %d uses no longer compile", held.broken, held.uses)
		})
	}
}

func generate(t *testing.T, input string, options gen.Options) (*gen.SDK, *apidiff.Module) {
	cfg := &config.Config{Name: "sdk", Go: config.Go{Out: t.TempDir(), Module: goapi.Module}}
	cfg.SetInput(input)
	result, err := gen.Generate(t.Context(), cfg, options)
	if err != nil {
		t.Fatal(err)
	}
	return result.SDK, goapi.Load(t, cfg.Go.Out)
}

type outcome struct {
	report *compat.Report
	// broken counts the uses that do not compile with the new SDK.
	uses, broken int
}

// holdAgainstConsumer checks that a breaking finding at the right path accounts for each use of the old SDK that does not
// compile with the new one, and that diff claims no change in Go that breaks no use.
func holdAgainstConsumer(t *testing.T, before, after string) outcome {
	old, oldAPI := generate(t, before, gen.Options{})
	next, nextAPI := generate(t, after, gen.Options{Names: old.Names})
	report := compat.Compare(old.Package, next.Package)
	program := consumerOf(old.Package, oldAPI)
	for failed, cause := range program.compile(t, oldAPI) {
		t.Errorf("the old SDK does not keep its own promise: %s: %s", failed.code, cause)
	}
	failures := program.compile(t, nextAPI)
	for failed, cause := range failures {
		if !slices.ContainsFunc(failed.paths, func(path string) bool { return breaksAtOrAbove(report, path) }) {
			t.Errorf("diff misses a break at %s: %s: %s", failed.paths[0], failed.code, cause)
		}
	}
	for _, f := range report.Findings {
		if !slices.Contains([]compat.Rule{compat.GoTypeChanged, compat.GoNameRemoved, compat.ReferenceChanged, compat.FieldOptional}, f.Rule) {
			continue
		}
		confirmed := false
		for failed := range failures {
			confirmed = confirmed || slices.ContainsFunc(failed.paths, func(path string) bool { return isAtOrAbove(f.Path, path) })
		}
		if !confirmed {
			t.Errorf("every use at %s compiles, in spite of %s", f.Path, f.Rule)
		}
	}
	if t.Failed() {
		t.Logf("the report:\n%s", report.Text())
	}
	return outcome{report, len(program.uses), len(failures)}
}

var apiVersion = regexp.MustCompile(`/v\d[^/]*`)

func breaksAtOrAbove(report *compat.Report, path string) bool {
	return slices.ContainsFunc(report.Findings, func(f compat.Finding) bool {
		return f.Breaking && slices.ContainsFunc(append([]string{f.Path}, f.Also...), func(at string) bool {
			// A finding about a whole kind names no version.
			return isAtOrAbove(at, path) || isAtOrAbove(at, apiVersion.ReplaceAllString(path, ""))
		})
	})
}

func isAtOrAbove(at, path string) bool {
	rest, below := strings.CutPrefix(path, at)
	return below && (rest == "" || strings.ContainsAny(rest[:1], "./["))
}
