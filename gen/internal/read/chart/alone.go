package chart

import (
	"bytes"
	"context"
	"sync"

	helm "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/subcharts"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/usage"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

const renderItYourself = "a chart that is read for its CRDs alone takes no values, so render it with `helm template --include-crds` and pass the output"

// CRDFiles returns the CRDs of a chart that is not to be installed: those that it has by default, or once its switch
// for CRDs is on. An SDK applies them as they are.
func CRDFiles(ctx context.Context, c *helm.Chart, display string, diags *diag.List) []yamldoc.File {
	tree := subcharts.Tree(c, display)
	// What the analyser says is about the chart's values, which get no types.
	analysis := sync.OnceValue(func() *usage.Analysis { return usage.Trace(tree, new(diag.List)) })
	r := Read(ctx, Source{Chart: c, Tree: tree, Analysis: analysis, alone: true}, diags)
	if r == nil {
		return nil
	}
	for _, file := range r.madeUp {
		diags.Errorf(diag.Pos{File: file}, "its CRDs need values or a cluster; %s", renderItYourself)
	}
	for i, file := range r.files {
		if file.Rendered && bytes.Contains(file.Data, []byte("clientConfig")) {
			diags.Warnf(diag.Pos{File: file.Name}, "this CRD's conversion webhook is that of a release %q in the namespace \"default\"; "+
				"if yours differs, render the chart with `helm template --include-crds` and pass the output", c.Name())
		}
		// No value of this run has reached them.
		r.files[i].Rendered = false
	}
	return r.files
}
