// Package chart finds out how a Helm chart delivers its CRDs, by rendering it offline, and plans their installation.
// [Read] gives the [Reading.Definitions] and the chart's model; once identifiers are settled, [Plan] adds what an SDK needs at run time.
package chart

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"helm.sh/helm/v4/pkg/chart/common/util"
	helm "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/strvals"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/source"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/subcharts"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/usage"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/helmrender"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// Source is a loaded chart, and where it came from.
type Source struct {
	// Chart is never modified.
	Chart *helm.Chart
	// Tree is Chart with its subcharts resolved, and Analysis waits for the result of [usage.Trace] on it.
	Tree     *subcharts.Node
	Analysis func() *usage.Analysis
	// Private are the files that the user may not mean to ship.
	Private []source.PrivateFile
	// Ref is the address to install from, or with Repo the chart's name there. Both are empty when there is none.
	Repo, Ref string
	// Values and Set steer the rendering, as Helm's -f and --set do. They never reach the plan.
	Values []yamldoc.File
	Set    []string

	alone bool
}

// Reading is what [Read] found.
type Reading struct {
	// Model lacks Values, and what lowering and naming set.
	Model *model.Chart

	// files are those of crds/ folders and the CRDs that templates render, and optional the CRDs that only other values bring.
	files    []yamldoc.File
	optional []document
	source   Source
	settings []model.Setting
	folders  []folder
	rendered []model.CRDSet
	// definitions are the CRDs in rendered.
	definitions []document
	// unkept are the templates whose CRDs no value makes Helm keep.
	unkept []*template
	// apart are the templates whose CRDs Helm would never upgrade, and apis the built-in APIs that the chart asks for.
	apart []*template
	apis  []string
	// holds are the custom kinds that the chart has objects of, and uninstallHooks the templates of such hooks.
	holds, uninstallHooks []string
	// values are those that files was rendered with, and user those that this run was given.
	values, user table
	// defaults are the chart's own values. needsNothing says that it has been seen to render with those.
	defaults     table
	needsNothing bool
	// render renders a variant of the chart with values.
	render func(*helm.Chart) (map[string]string, []helmrender.Fault, error)
	// madeUp are the templates whose CRDs may hold a made-up value outside their names and schemas.
	madeUp []string
}

// folder is the CRDs in one chart's crds/ folder.
type folder struct {
	when        []model.Condition
	definitions []document
}

// Read renders a chart to find its CRDs and the values that govern them. It returns nil after an error.
func Read(ctx context.Context, src Source, diags *diag.List) *Reading {
	probing, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var problems diag.List
	r := read(&prober{ctx: probing, stop: stop, chart: src.Chart, tree: src.Tree, analysis: src.Analysis, alone: src.alone}, src, &problems)
	if err := context.Cause(probing); err != nil {
		// What was found since then rests on renderings that were cut short.
		diags.Add(err)
		return nil
	}
	report(&problems, diags, nil)
	if r != nil {
		r.render = func(c *helm.Chart) (map[string]string, []helmrender.Fault, error) {
			return helmrender.Cluster{}.RenderLeniently(ctx, subcharts.Clone(c), r.values, helmrender.Leniency{})
		}
	}
	return r
}

func read(p *prober, src Source, diags *diag.List) *Reading {
	user, ok := userValues(src, diags)
	if !ok {
		return nil
	}
	defaults, err := util.CoalesceValues(src.Tree.Chart, nil)
	if err != nil {
		diags.Errorf(diag.Pos{File: src.Tree.Dir}, "%v", err)
		return nil
	}
	p.defaults, p.user = defaults, user
	asked := p.renderLeniently(helmrender.Cluster{}, user, "")
	if asked.err != nil {
		diags.Add(p.explain(asked.err, user, ""))
		return nil
	}
	p.findTemplates(asked)
	p.checkEncoding(asked, diags)
	if diags.Add(p.tolerate(user)); diags.Err() != nil {
		return nil
	}

	meta := src.Chart.Metadata
	r := &Reading{source: src, user: user, Model: &model.Chart{
		Name: meta.Name, Version: meta.Version, AppVersion: meta.AppVersion, Description: meta.Description,
		Home: cmp.Or(append(slices.Clone(meta.Sources), meta.Home)...), KubeVersion: meta.KubeVersion,
		HelmOptions: helmOptions(), Status: status(),
	}}
	// The plan is for users who set nothing, so it must not count on the switches given for this run.
	base := p.withoutSwitches(user)
	on := p.switchOn(base)
	r.settings = slices.Concat(on, p.switchKeep(settle(base, on)))
	r.describe(p, settle(base, r.settings), diags)
	r.defaults, r.needsNothing = defaults, len(user)+len(p.tolerated)+len(p.standIns) == 0 && p.render(settle(base, r.settings)).err == nil

	if r.values = settle(user, on); p.render(r.values).err != nil {
		r.values = user
	}
	if diags.Add(p.checkStandIns(r.values)); diags.Err() != nil {
		return nil
	}
	r.files = p.render(r.values).files(src.Tree.Dir)
	r.findObjects(p)
	r.madeUp = p.faultyWithCRDs(r.values)
	for _, f := range r.folders {
		for _, d := range f.definitions {
			r.Model.Ships = append(r.Model.Ships, d.name)
		}
	}
	for _, set := range r.rendered {
		r.Model.Ships = append(r.Model.Ships, set.Names...)
	}
	return r
}

// describe records which CRDs the chart has under the planned values, and what switches each on and off.
func (r *Reading) describe(p *prober, planned table, diags *diag.List) {
	result := p.render(planned)
	for _, node := range p.tree.All() {
		if definitions := folderCRDs(node); len(definitions) > 0 {
			r.folders, r.optional = append(r.folders, folder{p.enabledWhen(node), definitions}), append(r.optional, definitions...)
		}
	}
	for _, t := range p.templates {
		set, shown := model.CRDSet{When: t.when}, result
		for _, d := range result.crds(t.path) {
			set.Names, r.definitions = append(set.Names, d.name), append(r.definitions, d)
			set.Unkept = set.Unkept || !d.kept
		}
		if len(set.Names) > 0 {
			// A chart can work out its defaults as it renders, so a condition that looks false can be true.
			set.When = slices.DeleteFunc(slices.Clone(set.When), func(c model.Condition) bool { return !holds(c, planned) })
		} else {
			set.Unkept, shown = !p.mayKeep(t, r.settings), p.switchedOn(t, planned, diags)
			for _, d := range shown.crds(t.path) {
				set.Optional, set.Unkept = append(set.Optional, d.name), set.Unkept || !d.kept
				d.file, d.rendered = displayed(p.tree.Dir, t.path)+" (rendered)", true
				r.optional, r.definitions = append(r.optional, d), append(r.definitions, d)
			}
		}
		if p.isNeverUpgraded(t, shown) {
			r.apart = append(r.apart, t)
		}
		if set.Unkept {
			r.unkept = append(r.unkept, t)
		}
		if set.Unkept || len(set.Names)+len(set.Optional) > 0 {
			r.rendered = addSet(r.rendered, set)
		}
	}
}

func userValues(src Source, diags *diag.List) (values table, ok bool) {
	values, ok = table{}, true
	for _, file := range src.Values {
		read, err := loader.LoadValues(bytes.NewReader(file.Data))
		if err != nil {
			ok = false
			var positioned diag.List
			if yamldoc.Parse(file.Name, file.Data, &positioned); positioned.Err() == nil {
				positioned.Errorf(diag.Pos{File: file.Name, Line: 1}, "a values file must hold a mapping")
			}
			diags.Add(positioned.Err())
		}
		values = loader.MergeMaps(values, read)
	}
	for i, set := range src.Set {
		if err := strvals.ParseInto(set, values); err != nil {
			ok = false
			// Helm's message quotes the text, which may be a secret.
			diags.Add(fmt.Errorf("--set number %d is not of the form key=value[,key=value]", i+1))
		}
	}
	return values, ok
}
