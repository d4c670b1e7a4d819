package gen

import (
	"fmt"
	"slices"

	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/convert"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/subcharts"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// Finding is a part of a values file that does not fit the chart's types, with its position and its path.
type Finding = convert.Finding

// CheckValues returns what in a values file does not fit the types of the SDK's chart, in the file's order. A file
// with no finding can be written in every language through typed fields. name is for the findings' positions.
// The error is for an SDK with no chart, and for a file that is not YAML.
func (s *SDK) CheckValues(name string, data []byte) ([]Finding, error) {
	if s.Package.Chart == nil {
		return nil, errNoChart(s.config)
	}
	var diags diag.List
	_, findings := convert.ReadValues(s.Package, s.defaults(), []yamldoc.File{{Name: name, Data: data}}, &diags)
	if len(findings) == 0 {
		return nil, diags.Err()
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return a.Pos.Line - b.Pos.Line })
	return findings, nil
}

func errNoChart(cfg *config.Config) error {
	return fmt.Errorf("chart values need %s", cfg.Key("chart.ref"))
}

// defaultsOf returns the values of a chart over those of its subcharts.
func defaultsOf(node *subcharts.Node) map[string]any {
	below := map[string]any{}
	for _, sub := range node.Subcharts {
		below[sub.Key()] = defaultsOf(sub)
	}
	return loader.MergeMaps(below, node.Chart.Values)
}
