package gen

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"sync"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/lower"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/crd"
	"github.com/crd2sdk/crd2sdk/gen/internal/validate"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// Validation is what [Validate] found. Its methods print it as text, JSON or GitHub's annotations.
type Validation struct {
	*validate.Report
	// Warnings are about the chart and the CRDs, not about the files.
	Warnings []diag.Diagnostic
}

// Failed reports whether any finding is an error.
func (v *Validation) Failed() bool { return v.Count(validate.Error) > 0 }

// Validate checks manifests and values files against cfg's chart and CRDs, with no cluster. Each of refs is a file,
// a folder, a URL, or "-" for standard input. chartVersion, unless empty, takes the place of the configured one.
// cfg needs no name and no outputs, and nothing is written but the download cache.
func Validate(ctx context.Context, cfg *config.Config, options Options, chartVersion string, refs []string) (*Validation, error) {
	return validateFiles(ctx, cfg, options, chartVersion, refs, false)
}

// validateFiles with render also has the chart's templates judge each values file, as all that an install is given.
func validateFiles(ctx context.Context, cfg *config.Config, options Options, chartVersion string, refs []string, render bool) (*Validation, error) {
	var diags diag.List
	if chartVersion != "" && chartVersion != cfg.Chart.Version {
		if !cfg.Chart.IsRemote() {
			return nil, diag.Diagnostic{Pos: cfg.Pos("chart.ref"), Message: "another version needs a chart in a repository or registry, and this configuration reads none; name the chart with --chart"}
		}
		if slices.ContainsFunc(cfg.CRDs, func(ref string) bool { return !config.FollowsChart(ref) }) {
			diags.Warnf(cfg.Pos("crds"), "these CRDs do not follow the chart's version, and win over the chart's own")
		}
		cfg = atChartVersion(cfg, chartVersion)
	}
	named := *cfg
	named.Name = cmp.Or(cfg.Name, "validate")
	if err := named.Validate(); err != nil {
		return nil, err
	}
	if slices.Contains(refs, config.Stdin) && slices.Contains(slices.Concat(cfg.CRDs, cfg.Chart.Values), config.Stdin) {
		return nil, errors.New("standard input can be read only once")
	}
	sdk, err := openLock(&named)
	if err != nil {
		return nil, err
	}
	files := readChecked(ctx, cfg, options, refs, &diags)
	// A chart's CRDs give way to all the others, and a selection must match some, so those two need every file.
	var needed func(yamldoc.File) bool
	if cfg.Chart.Ref == "" && len(cfg.Select.Groups)+len(cfg.Select.Kinds)+len(cfg.Select.Versions) == 0 {
		needed = validate.Needed(files)
	}
	in, err := sdk.read(ctx, options, needed, &diags)
	if err != nil {
		return nil, err
	}
	against := validate.Against{CRDs: in.definitions(), Selected: sdk.Package.CRDs, Chart: sdk.chartToValidate(in, &diags)}
	if render && against.Chart != nil {
		// chart.values and chart.set reach no install, so they must not make up for what a file lacks.
		against.Chart.Base, against.Chart.Set = nil, nil
		against.Chart.Render = func(file yamldoc.File) ([]model.Demand, error) { return in.reading.Demands(ctx, file) }
	}
	if in.crdFiles != nil {
		against.Rest = func() ([]*model.CRD, error) {
			all := crd.Read(in.crdFiles, &diags)
			return all, diags.Err()
		}
	}
	report, err := validate.Files(ctx, against, files)
	if err != nil {
		return nil, err
	}
	return &Validation{Report: report, Warnings: diags.Warnings()}, nil
}

func readChecked(ctx context.Context, cfg *config.Config, options Options, refs []string, diags *diag.List) (files []validate.File) {
	for _, ref := range refs {
		info, err := os.Stat(ref)
		for _, file := range readFiles(ctx, cfg, options, []string{ref}, diags) {
			files = append(files, validate.File{File: file, Found: err == nil && info.IsDir(), Piped: ref == config.Stdin})
		}
	}
	return files
}

func (s *SDK) chartToValidate(in *inputs, diags *diag.List) *validate.Chart {
	if in.reading == nil {
		return nil
	}
	// Only values need the overrides and the core types, so a run on manifests alone is spared them.
	lowered := sync.OnceValue(func() error {
		lower.Package(s.Package, s.config, diags)
		return diags.Err()
	})
	chart := &validate.Chart{
		Helm: in.chart.Chart, Display: in.chart.Display, Base: in.valueFiles, Set: s.config.Chart.Set, Fetch: in.schemas,
		Typed: func(file yamldoc.File) ([]Finding, error) {
			if err := lowered(); err != nil {
				return nil, err
			}
			return s.CheckValues(file.Name, file.Data)
		},
	}
	for _, field := range in.values.Fields {
		chart.Keys = append(chart.Keys, field.Name)
	}
	return chart
}
