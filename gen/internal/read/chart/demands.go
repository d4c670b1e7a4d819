package chart

import (
	"context"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/helmrender"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// Demands returns what the chart's templates ask of a user who installs it with these values files, or with none.
func (r *Reading) Demands(ctx context.Context, files ...yamldoc.File) ([]model.Demand, error) {
	if r.needsNothing && len(files) == 0 {
		return nil, nil
	}
	var diags diag.List
	user, ok := userValues(Source{Values: files}, &diags)
	if !ok {
		return nil, diags.Err()
	}
	probing, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	// A prober of its own, since the one that found the CRDs has made up values.
	p := &prober{ctx: probing, stop: stop, chart: r.source.Chart, tree: r.source.Tree, analysis: r.source.Analysis, defaults: r.defaults, user: user}
	// A chart that passes a limit on these values is no reason to fail: it has rendered with those of this run.
	return p.demands(settle(user, r.settings)), ctx.Err()
}

// demands makes up one missing value after the other, until every template that can render does.
func (p *prober) demands(values table) (demands []model.Demand) {
	var hopeless []string
	for range maxTrials {
		faults := p.renderLeniently(helmrender.Cluster{}, values, "").faults
		i := slices.IndexFunc(faults, func(f helmrender.Fault) bool { return !slices.Contains(hopeless, f.Message) })
		if i < 0 {
			break
		}
		fault := faults[i]
		hopeless = append(hopeless, fault.Message)
		failure := p.renderLeniently(helmrender.Cluster{}, values, fault.Template).err
		if failure == nil {
			continue
		}
		_, _, cause := locate(failure)
		demand := model.Demand{Reason: redact(cause, p.user)}
		cure, found := p.cure(failure, values, fault.Template)
		if found {
			demand.Path, values = cure.Path, with(values, cure.Path, cure.Value)
			hopeless = hopeless[:len(hopeless)-1] // The next missing value may have the same message.
		}
		// With no value to blame, only the chart's own refusal counts, and only where a cluster could not end it.
		refuses := strings.HasPrefix(failure.Error(), "execution error") && !p.looksUp(fault.Template)
		if found || refuses && !slices.ContainsFunc(demands, func(d model.Demand) bool { return d.Reason == demand.Reason }) {
			demands = append(demands, demand)
		}
	}
	return demands
}

func (p *prober) looksUp(helmPath string) bool {
	for _, node := range p.tree.All() {
		for _, t := range node.Chart.Templates {
			if node.Chart.ChartFullPath()+"/"+t.Name == helmPath {
				return strings.Contains(string(t.Data), "lookup")
			}
		}
	}
	return false
}
