// Package corpus runs the checks on a folder of real projects. Each project is a folder that may have crds/, chart/,
// examples/ with one resource to a file, and render-values.yaml where the chart does not render on its defaults.
package corpus

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/values"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
	"github.com/crd2sdk/crd2sdk/tests/internal/roundtrip"
)

// Project is one folder of the corpus. Its paths are empty where it has none.
type Project struct {
	Name, CRDs, Chart, RenderValues string
	Examples                        []yamldoc.File
}

// Projects returns the projects in dir that have the given names, or all for none.
func Projects(dir string, names ...string) (projects []Project, err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if !entry.IsDir() || len(names) > 0 && !slices.Contains(names, entry.Name()) {
			continue
		}
		find := func(name string) string {
			if _, err := os.Stat(filepath.Join(dir, entry.Name(), name)); err != nil {
				return ""
			}
			return filepath.Join(dir, entry.Name(), name)
		}
		p := Project{Name: entry.Name(), CRDs: find("crds"), Chart: find("chart"), RenderValues: find("render-values.yaml")}
		examples, _ := filepath.Glob(filepath.Join(dir, p.Name, "examples", "*"))
		for _, name := range examples {
			data, err := os.ReadFile(name)
			if err != nil {
				return nil, err
			}
			p.Examples = append(p.Examples, yamldoc.File{Name: name, Data: data})
		}
		if p.CRDs != "" || p.Chart != "" {
			projects = append(projects, p)
		}
	}
	if err == nil && len(projects) < max(1, len(names)) {
		err = fmt.Errorf("%s has only %d of the projects asked for", dir, len(projects))
	}
	return projects, err
}

// Config returns what flags alone can say about the project. It has no outputs.
func (p Project) Config() config.Config {
	cfg := config.Config{Name: p.Name, Chart: config.Chart{Ref: p.Chart}}
	if p.CRDs != "" {
		cfg.CRDs = []string{p.CRDs}
	}
	if p.RenderValues != "" {
		cfg.Chart.Values = []string{p.RenderValues}
	}
	return cfg
}

// Result is how one project did.
type Result struct {
	Project
	Kinds    int
	Warnings []diag.Diagnostic
	// Exact counts the examples that round-trip.
	Exact int
	// Precise is the share of the chart's leaf values that have a precise type.
	Precise float64
	// Vet covers generation too. The others are nil where there was nothing to check.
	Vet, Resources, Values error

	manifests *roundtrip.Manifests
	values    *roundtrip.Values
}

// Err returns all that is wrong.
func (r *Result) Err() error {
	var warned error
	if len(r.Warnings) > 0 {
		warned = diag.Errors(r.Warnings)
	}
	return errors.Join(r.Vet, r.Resources, r.Values, warned)
}

// Check runs every check, and tells progress which project is next.
func Check(ctx context.Context, projects []Project, progress func(name string)) ([]*Result, error) {
	batch := roundtrip.NewBatch("corpus")
	results := make([]*Result, len(projects))
	for i, p := range projects {
		progress(p.Name)
		results[i] = &Result{Project: p}
		results[i].compile(ctx, batch)
	}
	outcomes, err := batch.Run(ctx)
	if err != nil {
		return nil, err
	}
	for _, r := range results {
		if r.Resources == nil && r.manifests != nil {
			r.Exact, r.Resources = r.manifests.Check(outcomes)
		}
		if r.Values == nil && r.values != nil {
			r.Values = r.values.Check(outcomes)
		}
	}
	return results, nil
}

var errNoSDK = errors.New("not run")

func (r *Result) compile(ctx context.Context, batch *roundtrip.Batch) {
	sdk, err := batch.Generate(ctx, r.Config())
	if err == nil {
		r.Kinds, r.Warnings, err = len(sdk.Package.CRDs), sdk.Warnings, sdk.Vet(ctx)
	}
	if err != nil {
		r.Vet, r.Resources, r.Values = err, errNoSDK, errNoSDK
		return
	}
	if len(r.Examples) > 0 {
		r.manifests, r.Resources = sdk.AddManifests(ctx, r.Examples)
	}
	if r.Chart == "" {
		return
	}
	r.Precise = values.Measure(sdk.Package.Chart.Values).Share()
	var text []byte
	if r.RenderValues != "" {
		text, err = os.ReadFile(r.RenderValues)
	}
	needed, parseErr := loader.LoadValues(bytes.NewReader(text))
	if r.Values = errors.Join(err, parseErr); r.Values == nil {
		r.values, r.Values = sdk.AddValues(ctx, r.Chart, needed)
	}
}
