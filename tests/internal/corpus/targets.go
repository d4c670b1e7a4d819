package corpus

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen"
)

// Targets sums up what the types of many charts' values must reach together.
type Targets struct {
	Charts, Generated int
	Leaves            Leaves
	Fit               Fit
	// Failures say why charts did not generate.
	Failures []error
}

// MeasureTargets loads the chart of each project that has one.
func MeasureTargets(ctx context.Context, projects []Project) (t Targets) {
	for _, p := range projects {
		if p.Chart == "" {
			continue
		}
		t.Charts++
		cfg := p.Config()
		cfg.CRDs = nil
		sdk, err := gen.Load(ctx, &cfg, gen.Options{})
		var fit Fit
		if err == nil {
			fit, err = p.MeasureFit(sdk)
		}
		if err != nil {
			t.Failures = append(t.Failures, fmt.Errorf("%s: %w", p.Name, err))
			continue
		}
		t.Generated++
		t.Leaves.add(sdk.Package.Chart.Values, true)
		t.Fit.Files, t.Fit.Fitting, t.Fit.Seeded = t.Fit.Files+fit.Files, t.Fit.Fitting+fit.Fitting, t.Fit.Seeded+fit.Seeded
		t.Fit.Faults = append(t.Fit.Faults, fit.Faults...)
		for _, key := range fit.Missed {
			t.Fit.Missed = append(t.Fit.Missed, p.Name+": "+key)
		}
	}
	return t
}

type target struct {
	name                string
	count, all, percent int
}

func (t Targets) rows() []target {
	return []target{
		{"Charts that generate", t.Generated, t.Charts, 100},
		{"Values files that fit", t.Fit.Fitting, t.Fit.Files, 99},
		{"Precise values", t.Leaves.Precise, t.Leaves.All, 90},
		{"Misspellings caught", t.Fit.Seeded - len(t.Fit.Missed), t.Fit.Seeded, 95},
	}
}

// Table prints the four figures as Markdown.
func (t Targets) Table() string {
	var out strings.Builder
	out.WriteString("| Measure | Count | Share | Target |\n| --- | --- | --- | --- |\n")
	for _, row := range t.rows() {
		share := "none"
		if row.all > 0 {
			share = fmt.Sprintf("%.1f%%", 100*float64(row.count)/float64(row.all))
		}
		fmt.Fprintf(&out, "| %s | %d of %d | %s | %d%% |\n", row.name, row.count, row.all, share, row.percent)
	}
	return out.String()
}

// Err names the targets that are missed, and the charts that did not generate.
func (t Targets) Err() error {
	var missed []error
	for _, row := range t.rows() {
		if 100*row.count < row.percent*row.all {
			missed = append(missed, fmt.Errorf("%s: %d of %d, and the target is %d%%", row.name, row.count, row.all, row.percent))
		}
	}
	return errors.Join(append(missed, t.Failures...)...)
}
