package chart

import (
	"bytes"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/helmrender"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// A chart need not render on its defaults: its user gives the values, and Helm has a cluster. Only a fault on which
// a CRD's name or schema depends stops the generator.

// Two made-up values. What differs between their renderings depends on the value.
const example, otherExample = "example", "sample"

// maxCures bounds the values that are made up for one template.
const maxCures = 12

// tolerate accepts the faults that the chart has with the user's values, unless a CRD depends on one.
func (p *prober) tolerate(user table) error {
	for _, fault := range p.renderLeniently(helmrender.Cluster{}, user, "").faults {
		if fault.Skipped && !slices.ContainsFunc(p.templates, func(t *template) bool { return t.path == fault.Template }) {
			p.skip = append(p.skip, fault.Template)
		}
	}
	if err := p.checkStandIns(user); err != nil {
		return err
	}
	p.tolerated = p.renderLeniently(helmrender.Cluster{}, user, "").faults
	return nil
}

// tolerateBehind accepts likewise the faults that come with a switch for CRDs, and reports whether there are any.
func (p *prober) tolerateBehind(base table, off []model.Setting) (found bool) {
	for _, s := range off[:min(len(off), maxTrials)] {
		on := with(base, s.Path, s.Value)
		if !aboutCRDs(s.Path) || p.render(on).err == nil || p.checkStandIns(on) != nil {
			continue
		}
		if r := p.renderLeniently(helmrender.Cluster{}, on, ""); len(gained(p.render(base), r, s.Path)) > 0 {
			p.tolerated, found = append(p.tolerated, r.faults...), true
		}
	}
	return found
}

// tolerates goes by the message too, since a helper that many templates include fails in each.
func (p *prober) tolerates(fault helmrender.Fault) bool {
	return slices.ContainsFunc(p.tolerated, func(known helmrender.Fault) bool {
		return known.Message == fault.Message || known.Skipped && known.Template == fault.Template
	})
}

// checkStandIns returns an error for the first template whose CRDs depend on a missing value. Others tend to lack the same.
func (p *prober) checkStandIns(values table) error {
	for _, t := range p.templates {
		if !p.renderLeniently(helmrender.Cluster{}, values, "").faulty(t) {
			continue
		}
		if err := p.checkTemplate(t, values); err != nil {
			return err
		}
	}
	return nil
}

// checkTemplate makes up the values that t asks for, one after the other, and sees whether its CRDs change with them.
func (p *prober) checkTemplate(t *template, values table) error {
	lenient := func(values table) *rendering { return p.renderLeniently(helmrender.Cluster{}, values, "") }
	type gap struct {
		path    model.ValuePath
		failure error
		values  table
	}
	var gaps []gap
	cured := values
	failure := p.renderLeniently(helmrender.Cluster{}, cured, t.path).err
	for failure != nil && len(gaps) < maxCures {
		cure, found := p.cure(failure, cured, t.path)
		if !found || cure.Value != example {
			break
		}
		gaps = append(gaps, gap{cure.Path, failure, cured})
		cured = with(cured, cure.Path, example)
		failure = p.renderLeniently(helmrender.Cluster{}, cured, t.path).err
	}
	result := lenient(cured)
	for _, g := range gaps {
		if !bytes.Equal(essence(result.crds(t.path)), essence(lenient(with(cured, g.path, otherExample)).crds(t.path))) {
			return p.explain(g.failure, g.values, t.path)
		}
	}
	if failure != nil && (result.skipped(t) || !sound(result.crds(t.path))) {
		return p.explain(failure, cured, t.path)
	}
	if plain := lenient(values); plain.skipped(t) || !sound(plain.crds(t.path)) || len(plain.crds(t.path)) < len(result.crds(t.path)) {
		for _, g := range gaps {
			p.standIns = with(p.standIns, g.path, example)
		}
	}
	return nil
}

// essence returns what an SDK takes from CRDs that Helm installs: their names and their specs, less the webhook.
func essence(crds []document) (text []byte) {
	for _, d := range crds {
		text = append(text, d.name...)
		for _, root := range yamldoc.Parse(d.file, []byte(d.text), new(diag.List)) {
			for _, object := range yamldoc.Objects(root) {
				if spec := yamldoc.Get(object, "spec"); spec != nil && spec.Kind == yaml.MappingNode && yamldoc.Text(object, "kind") == crdKind {
					text = append(text, yamldoc.JSON(yamldoc.Without(spec, "conversion"))...)
				}
			}
		}
	}
	return text
}

// sound reports whether CRDs can be read, and have no stand-in in their essence.
func sound(crds []document) bool {
	var problems diag.List
	for _, d := range crds {
		d.read(&problems)
	}
	return problems.Err() == nil && !bytes.Contains(bytes.ToLower(essence(crds)), []byte(helmrender.StandIn))
}

func (r *rendering) faulty(t *template) bool {
	return slices.ContainsFunc(r.faults, func(f helmrender.Fault) bool { return f.Template == t.path })
}

func (r *rendering) skipped(t *template) bool {
	return slices.ContainsFunc(r.faults, func(f helmrender.Fault) bool { return f.Template == t.path && f.Skipped })
}

// shows reports whether a rendering has CRDs of t that no fault has spoilt.
func (r *rendering) shows(t *template) bool {
	crds := r.crds(t.path)
	return len(crds) > 0 && (!r.faulty(t) || sound(crds))
}

// faultyWithCRDs returns the templates whose CRDs may hold something made up, outside their essence.
func (p *prober) faultyWithCRDs(values table) (files []string) {
	r := p.render(values)
	for _, t := range p.templates {
		if len(r.crds(t.path)) > 0 && (r.faulty(t) || slices.ContainsFunc(t.reads, p.isMadeUp)) {
			files = append(files, displayed(p.tree.Dir, t.path))
		}
	}
	return files
}

func (p *prober) isMadeUp(path model.ValuePath) bool {
	_, found := lookup(p.standIns, path)
	return found
}
