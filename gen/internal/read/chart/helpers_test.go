package chart_test

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"sigs.k8s.io/yaml"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/chart"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/subcharts"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/usage"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/helmrender"
)

func plan(src chart.Source) (*model.Package, error) {
	var diags diag.List
	src.Tree = subcharts.Tree(src.Chart, "demo")
	src.Analysis = sync.OnceValue(func() *usage.Analysis { return usage.Trace(src.Tree, &diags) })
	r := chart.Read(context.Background(), src, &diags)
	if r == nil {
		return nil, diags.Err()
	}
	pkg := &model.Package{Name: "demo", Chart: r.Model, CRDs: r.Definitions(nil, &diags)}
	chart.Plan(pkg, r, &diags)
	return pkg, diags.Err()
}

// summary spells a plan in few lines. A switch that does not hold by default has a "!", and a negated one "not:".
func summary(plan *model.Install) string {
	var lines []string
	for _, s := range plan.Settings {
		line := fmt.Sprintf("set %s=%v unless", strings.Join(s.Path, "."), s.Value)
		for _, path := range s.Unless {
			line += " " + strings.Join(path, ".")
		}
		lines = append(lines, line)
	}
	for i, set := range slices.Concat(plan.Applied, plan.Rendered) {
		verb := "render"
		if i < len(plan.Applied) {
			verb = "apply"
		} else if set.Unkept {
			verb = "keep"
		}
		line := fmt.Sprint(verb, " ", set.Names)
		if len(set.Optional) > 0 {
			line += fmt.Sprint(" perhaps ", set.Optional)
		}
		for _, condition := range set.When {
			line += " if"
			for _, s := range condition {
				line += " " + map[bool]string{false: "!"}[s.Default] + map[bool]string{true: "not:"}[s.Negated] + strings.Join(s.Path, ".")
			}
		}
		lines = append(lines, line)
	}
	for _, list := range [][]string{
		append([]string{"foreign"}, plan.Foreign...), append([]string{"uninstall runs"}, plan.UninstallHooks...), append([]string{"apart, for"}, plan.APIs...),
	} {
		if len(list) > 1 {
			lines = append(lines, strings.Join(list, " "))
		}
	}
	return strings.Join(lines, "\n")
}

func parseValues(t *testing.T, text string) map[string]any {
	t.Helper()
	values, err := loader.LoadValues(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return values
}

// keptCRDs renders the packed chart with the plan's settings, and returns its CRDs, all of which Helm must keep.
func keptCRDs(t *testing.T, pkg *model.Package, values map[string]any) (names []string) {
	t.Helper()
	c, err := loader.LoadArchive(bytes.NewReader(pkg.Assets[pkg.Install.Archive]))
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range pkg.Install.Settings {
		value := s.Value
		for _, key := range slices.Backward(s.Path) {
			value = map[string]any{key: value}
		}
		values = loader.MergeMaps(value.(map[string]any), values)
	}
	manifests, faults, err := helmrender.Cluster{}.RenderLeniently(t.Context(), c, values, helmrender.Leniency{})
	if err != nil {
		t.Fatal(err)
	}
	if len(faults) > 0 && !strings.Contains(t.Name(), "unrenderable") {
		t.Fatal(faults)
	}
	for path, text := range manifests {
		for _, document := range regexp.MustCompile(`(?m)^---`).Split(text, -1) {
			var object struct {
				Kind     string
				Metadata struct {
					Name        string
					Annotations map[string]any
				}
			}
			if err := yaml.Unmarshal([]byte(document), &object); err != nil {
				t.Fatalf("%s: %v", path, err)
			}
			if object.Kind != "CustomResourceDefinition" {
				continue
			}
			annotations := object.Metadata.Annotations
			if names = append(names, object.Metadata.Name); annotations["helm.sh/resource-policy"] != "keep" && annotations["helm.sh/hook"] == nil {
				t.Errorf("%s: Helm would delete %s", path, object.Metadata.Name)
			}
		}
	}
	slices.Sort(names)
	return names
}
