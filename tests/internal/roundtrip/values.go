package roundtrip

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/google/go-cmp/cmp"
	helm "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/internal/helmrender"
	"github.com/crd2sdk/crd2sdk/tests/internal/roundtrip/record"
)

// Values is a program that sets all of a chart's defaults, and waits for its batch to run.
type Values struct {
	key, chartDir string
	// needed are the values without which the chart does not render, and all has them over the defaults.
	needed, all map[string]any
}

// AddValues converts the full default values of the chart in dir, its subcharts' included.
func (s *SDK) AddValues(ctx context.Context, dir string, needed map[string]any) (*Values, error) {
	c, err := loader.Load(dir)
	if err != nil {
		return nil, err
	}
	v := &Values{chartDir: dir, needed: needed, all: loader.MergeMaps(defaults(c), needed)}
	text, err := json.MarshalIndent(v.all, "", " ")
	if err != nil {
		return nil, err
	}
	converted, err := gen.ConvertValues(ctx, s.Config, gen.Options{Stdin: bytes.NewReader(text)}, "go", config.Stdin)
	if err != nil {
		return nil, err
	}
	if bytes.Contains(converted.Source, []byte("OtherFields:")) {
		return nil, errors.New("some defaults have no typed field")
	}
	v.key, err = s.Add(ctx, "values", converted.Source, nil)
	return v, err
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

// Check returns an error unless every value reached the release, and Helm renders the chart with the release's values
// as it does with none. What the component adds may do one thing: give CRDs Helm's keep policy.
// Nothing here comes from the SDK's plan.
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
	given := onlyKeysOf(v.all, release.Values)
	if difference := Difference(v.all, given); difference != "" {
		return fmt.Errorf("the release's values differ (-want +got)\n%s", difference)
	}
	want, wantErr := v.render(v.needed)
	got, gotErr := v.render(release.Values)
	if err := errors.Join(wantErr, gotErr); err != nil {
		return err
	}
	if difference := cmp.Diff(want.objects, got.objects); difference != "" {
		return fmt.Errorf("the manifests differ (-want +got)\n%s", difference)
	}
	if got.kept < want.kept || got.kept == want.kept && !cmp.Equal(given, release.Values) {
		return fmt.Errorf("%d CRDs are kept, and %d without the component, which adds (+)\n%s", got.kept, want.kept, cmp.Diff(given, release.Values))
	}
	return nil
}

// onlyKeysOf returns got less the keys that want does not set.
func onlyKeysOf(want, got map[string]any) map[string]any {
	picked := map[string]any{}
	for key, value := range got {
		wantTable, isTable := want[key].(map[string]any)
		if gotTable, alsoTable := value.(map[string]any); isTable && alsoTable {
			picked[key] = onlyKeysOf(wantTable, gotTable)
		} else if want[key] != nil {
			picked[key] = value
		}
	}
	return picked
}

// rendering is a chart's objects by template, less the keep policy of its CRDs, which is counted.
type rendering struct {
	objects map[string][]any
	kept    int
}

var (
	separator = regexp.MustCompile(`(?m)^---`)
	// Core types hold a quantity as text, and Kubernetes reads cpu: "1" as it does cpu: 1.
	quotedQuantity = regexp.MustCompile(`(?m)^( +(?:cpu|memory): )"([\d.]+)"$`)
)

func (v *Values) render(values map[string]any) (r rendering, err error) {
	c, err := loader.Load(v.chartDir)
	if err != nil {
		return r, err
	}
	manifests, err := helmrender.Render(c, values)
	r.objects = map[string][]any{}
	for name, text := range manifests {
		for _, document := range separator.Split(quotedQuantity.ReplaceAllString(text, "$1$2"), -1) {
			var object map[string]any
			if err := kubeyaml.Unmarshal([]byte(document), &object); err != nil {
				return r, fmt.Errorf("%s: %w", name, err)
			}
			if object["kind"] == "CustomResourceDefinition" && dropKeepPolicy(object) {
				r.kept++
			}
			r.objects[name] = append(r.objects[name], object)
		}
	}
	return r, err
}

func dropKeepPolicy(object map[string]any) (had bool) {
	metadata, _ := object["metadata"].(map[string]any)
	annotations, _ := metadata["annotations"].(map[string]any)
	had = annotations["helm.sh/resource-policy"] == "keep"
	if delete(annotations, "helm.sh/resource-policy"); len(annotations) == 0 {
		delete(metadata, "annotations")
	}
	return had
}
