// Package checks runs every check that needs no cluster on real projects. `make corpus` prints the result.
package checks

import (
	"bytes"
	"context"
	"errors"
	"os"

	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/tests/internal/corpus"
	"github.com/crd2sdk/crd2sdk/tests/internal/roundtrip"
)

// Result is how one project did.
type Result struct {
	corpus.Project
	Kinds    int
	Warnings []diag.Diagnostic
	// Exact counts the examples that round-trip.
	Exact int
	// Leaves counts the chart's values.
	Leaves corpus.Leaves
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
func Check(ctx context.Context, projects []corpus.Project, progress func(name string)) ([]*Result, error) {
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
	r.Leaves = corpus.CountLeaves(sdk.Package.Chart.Values)
	var text []byte
	if r.RenderValues != "" {
		text, err = os.ReadFile(r.RenderValues)
	}
	needed, parseErr := loader.LoadValues(bytes.NewReader(text))
	if r.Values = errors.Join(err, parseErr); r.Values == nil {
		r.values, r.Values = sdk.AddValues(ctx, r.Chart, needed)
	}
}
