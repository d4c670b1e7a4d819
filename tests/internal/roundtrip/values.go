package roundtrip

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
	helm "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/convert"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/chart"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
	"github.com/crd2sdk/crd2sdk/tests/internal/roundtrip/record"
)

// Values is a program that sets all of a chart's defaults, and waits for its batch to run.
type Values struct {
	key   string
	chart *helm.Chart
	// needed are the values without which the chart does not render, and all has them over the defaults.
	needed, all map[string]any
}

// AddValues converts the full default values of the chart in dir, its subcharts' included.
func (s *SDK) AddValues(ctx context.Context, dir string, needed map[string]any) (*Values, error) {
	c, err := loader.Load(dir)
	if err != nil {
		return nil, err
	}
	v := &Values{chart: c, needed: needed, all: loader.MergeMaps(defaults(c), needed)}
	text, err := json.MarshalIndent(v.all, "", " ")
	if err != nil {
		return nil, err
	}
	var diags diag.List
	program := convert.ReadValues(s.Package, yamldoc.File{Name: "defaults", Data: text}, &diags)
	if err := diags.Err(); err != nil {
		return nil, err
	}
	source, err := convert.Go(program, s.Options)
	if err != nil {
		return nil, err
	}
	if strings.Contains(string(source), "OtherFields:") {
		return nil, errors.New("some defaults have no typed field")
	}
	// The component adds what switches CRDs on and keeps them, where the values are silent about it.
	for _, setting := range s.Package.Install.Settings {
		if !slices.ContainsFunc(setting.Unless, func(path model.ValuePath) bool { return isSet(v.all, path) }) {
			added := setting.Value
			for _, key := range slices.Backward(setting.Path) {
				added = map[string]any{key: added}
			}
			v.all, v.needed = loader.MergeMaps(v.all, added.(map[string]any)), loader.MergeMaps(v.needed, added.(map[string]any))
		}
	}
	v.key, err = s.Add(ctx, "values", source, nil)
	return v, err
}

func isSet(values map[string]any, path model.ValuePath) bool {
	if len(path) == 1 {
		return values[path[0]] != nil
	}
	inner, _ := values[path[0]].(map[string]any)
	return isSet(inner, path[1:])
}

func defaults(c *helm.Chart) map[string]any {
	values := map[string]any{}
	for _, sub := range c.Dependencies() {
		keys := []string{sub.Name()}
		for _, d := range c.Metadata.Dependencies {
			if d.Name == sub.Name() && d.Alias != "" {
				keys = append(slices.DeleteFunc(keys, func(key string) bool { return key == sub.Name() }), d.Alias)
			}
		}
		for _, key := range keys {
			values[key] = defaults(sub)
		}
	}
	return loader.MergeMaps(values, c.Values)
}

// Core types hold a quantity as text, and Kubernetes reads cpu: "1" as it does cpu: 1.
var quotedQuantity = regexp.MustCompile(`(?m)^( +(?:cpu|memory): )"([\d.]+)"$`)

// Check returns an error unless every value reached the release, and the chart renders with them as it does alone.
func (v *Values) Check(outcomes map[string]record.Outcome) error {
	outcome := outcomes[v.key]
	i := slices.IndexFunc(outcome.Resources, func(r record.Resource) bool { return r.Token == "kubernetes:helm.sh/v3:Release" })
	if i < 0 || outcome.Error != "" {
		return fmt.Errorf("no release was registered: %s", outcome.Error)
	}
	var release struct{ Values map[string]any }
	if err := json.Unmarshal(outcome.Resources[i].JSON, &release); err != nil {
		return err
	}
	if difference := Difference(v.all, release.Values); difference != "" {
		return fmt.Errorf("the release's values differ (-want +got)\n%s", difference)
	}
	as := chart.Release{Name: "release", Namespace: "default"}
	want, err := chart.Render(v.chart, as, v.needed)
	if err != nil {
		return err
	}
	got, err := chart.Render(v.chart, as, release.Values)
	if err != nil {
		return err
	}
	for _, manifests := range []map[string]string{want, got} {
		for name, text := range manifests {
			manifests[name] = quotedQuantity.ReplaceAllString(text, "$1$2")
		}
	}
	if difference := cmp.Diff(want, got); difference != "" {
		return fmt.Errorf("the manifests differ (-want +got)\n%s", difference)
	}
	return nil
}
