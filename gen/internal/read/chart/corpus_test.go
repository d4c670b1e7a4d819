package chart_test

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/crd2sdk/crd2sdk/gen/internal/read/chart"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// TestCorpus checks that every chart of $CORPUS, as its SDK would install it, has Helm keep all rendered CRDs.
func TestCorpus(t *testing.T) {
	if os.Getenv("CORPUS") == "" {
		t.Skip("CORPUS is not set")
	}
	dirs, err := filepath.Glob(filepath.Join(os.Getenv("CORPUS"), "*", "chart"))
	if err != nil || len(dirs) == 0 {
		t.Fatalf("no chart in $CORPUS: %v", err)
	}
	for _, dir := range dirs {
		t.Run(filepath.Base(filepath.Dir(dir)), func(t *testing.T) {
			c, err := loader.Load(dir)
			if err != nil {
				t.Fatal(err)
			}
			src := chart.Source{Chart: c}
			values := map[string]any{}
			var bare *model.Package
			if data, err := os.ReadFile(filepath.Join(dir, "..", "render-values.yaml")); err == nil {
				if bare, err = plan(src); err != nil {
					t.Fatalf("without its values: %v", err)
				}
				src.Values = []yamldoc.File{{Name: "render-values.yaml", Data: data}}
				values = parseValues(t, string(data))
			}
			start := time.Now()
			pkg, err := plan(src)
			if err != nil {
				t.Fatal(err)
			}
			t.Logf("%d CRDs in %v\n%s", len(pkg.CRDs), time.Since(start).Round(time.Millisecond), summary(pkg.Install))

			if bare != nil && !maps.EqualFunc(bare.Assets, pkg.Assets, bytes.Equal) {
				t.Errorf("without its values the plan is\n%s", summary(bare.Install))
			}

			var want []string
			for _, set := range pkg.Install.Rendered {
				want = append(want, set.Names...)
			}
			slices.Sort(want)
			if got := keptCRDs(t, pkg, values); !slices.Equal(got, want) {
				t.Errorf("Helm keeps %v, want %v", got, want)
			}
			for _, set := range pkg.Install.Applied {
				for _, name := range set.Names {
					if len(pkg.Assets[model.CRDAsset(name)]) == 0 {
						t.Errorf("%s has no manifest", name)
					}
				}
			}
		})
	}
}
