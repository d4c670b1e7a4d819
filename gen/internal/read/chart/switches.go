package chart

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/internal/order"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// reads returns the values that templates refer to. A reference to a table stands for its entries too.
func (p *prober) reads(templates []*template) (paths []model.ValuePath) {
	for _, t := range templates {
		for _, path := range t.reads {
			paths = append(paths, path)
			value, _ := lookup(p.defaults, path)
			if entries, isTable := value.(table); isTable {
				for key := range maps.Keys(entries) {
					paths = append(paths, below(path, key))
				}
			}
		}
	}
	return distinct(paths)
}

// switches returns the values that may decide whether there are CRDs, the likeliest first.
func (p *prober) switches() []model.ValuePath {
	paths := slices.DeleteFunc(p.reads(p.templates), func(path model.ValuePath) bool {
		value, _ := lookup(p.defaults, path)
		_, isBool := value.(bool)
		return !isBool && (value != nil || !aboutCRDs(path))
	})
	var conditions []model.Condition
	for _, t := range p.templates {
		conditions = append(conditions, t.when...)
	}
	for _, node := range p.tree.All() {
		if len(node.Chart.CRDObjects()) > 0 {
			conditions = append(conditions, p.enabledWhen(node)...)
		}
	}
	for _, s := range slices.Concat(conditions...) {
		paths = append(paths, s.Path)
	}
	paths = distinct(paths)
	// A chart that has both crds.enabled and installCRDs has grown the first to replace the second.
	slices.SortStableFunc(paths, func(a, b model.ValuePath) int {
		return cmp.Or(order.TrueFirst(aboutCRDs(a), aboutCRDs(b)), cmp.Compare(len(b), len(a)))
	})
	return paths
}

func aboutCRDs(path model.ValuePath) bool {
	text := strings.ToLower(strings.Join(path, "."))
	return strings.Contains(text, "crd") || strings.Contains(text, "customresource")
}

// withoutSwitches returns the user's values less those that steer CRDs, if the chart renders that way.
func (p *prober) withoutSwitches(user table) table {
	base := user
	for _, path := range slices.Concat(p.switches(), p.reads(p.templates)) {
		if rest := without(base, path); p.render(rest).err == nil {
			base = rest
		}
	}
	return base
}

// switchOn returns the settings that make a chart ship its CRDs, if it ships none by default.
func (p *prober) switchOn(base table) []model.Setting {
	if p.shipsCRDs(p.render(base)) {
		return nil
	}
	var off []model.Setting
	for _, path := range p.switches() {
		if value, _ := lookup(p.defaults, path); !truthy(value) {
			off = append(off, model.Setting{Path: path, Value: true})
		}
	}
	chosen := p.choose(base, off)
	// A switch that renders cleanly comes first, since a chart may fail on purpose for one that it has given up.
	if chosen == nil && p.tolerateBehind(base, off) {
		chosen = p.choose(base, off)
	}
	return chosen
}

// choose returns the fewest of the settings that bring all the CRDs which any of them brings.
func (p *prober) choose(base table, off []model.Setting) (chosen []model.Setting) {
	before, results := p.render(base), p.try(base, off)
	gains := make([][]string, len(results))
	for i, after := range results {
		gains[i] = gained(before, after, off[i].Path)
	}
	var have []string
	for {
		best, most := -1, 0
		for i, names := range gains {
			if len(names) > most && !overlap(names, have) {
				best, most = i, len(names)
			}
		}
		if best < 0 {
			break
		}
		for i, names := range gains {
			if overlap(names, gains[best]) {
				off[best].Unless = append(off[best].Unless, off[i].Path)
			}
		}
		chosen, have = append(chosen, off[best]), append(have, gains[best]...)
	}
	if chosen == nil {
		return p.switchOnTogether(base, off[:len(results)])
	}
	return chosen
}

// shipsCRDs reports whether there are CRDs already. Those of subcharts do not count where the chart has its own.
func (p *prober) shipsCRDs(r *rendering) bool {
	root, hasOwn := p.tree, false
	for _, t := range p.templates {
		if t.Chart == root && len(r.crds(t.path)) > 0 {
			return true
		}
		hasOwn = hasOwn || t.Chart == root
	}
	return len(r.sources()) > 0 && (!hasOwn || len(folderCRDs(root)) > 0)
}

// switchOnTogether finds two switches that bring CRDs only when both are on.
func (p *prober) switchOnTogether(base table, off []model.Setting) []model.Setting {
	off = slices.DeleteFunc(slices.Clone(off), func(s model.Setting) bool { return !aboutCRDs(s.Path) })
	off = off[:min(len(off), 6)]
	for i, first := range off {
		for j, after := range p.try(with(base, first.Path, true), off[i+1:]) {
			if second := off[i+1+j]; len(gained(p.render(base), after, second.Path)) > 0 {
				first.Unless, second.Unless = []model.ValuePath{first.Path}, []model.ValuePath{second.Path}
				return []model.Setting{first, second}
			}
		}
	}
	return nil
}

// gained returns the CRDs that a switch adds, unless it is the switch of a feature that merely has CRDs too.
func gained(before, after *rendering, path model.ValuePath) []string {
	isOther := func(d document) bool { return !d.isCRD }
	if after.err != nil || !aboutCRDs(path) && after.count(isOther) != before.count(isOther) {
		return nil
	}
	had := before.sources()
	return slices.DeleteFunc(after.sources(), func(name string) bool { return slices.Contains(had, name) })
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(name string) bool { return slices.Contains(b, name) })
}

// switchKeep returns the settings that give rendered CRDs, and nothing else, Helm's keep policy: a switch for
// it, or else an entry among annotations that the chart puts on its CRDs.
func (p *prober) switchKeep(values table) (chosen []model.Setting) {
	isKept := func(d document) bool { return d.isCRD && d.kept }
	isCRD := func(d document) bool { return d.isCRD }
	isOtherKept := func(d document) bool { return !d.isCRD && strings.Contains(d.text, keepPolicy) }

	before := p.render(values)
	exposed := slices.DeleteFunc(slices.Clone(p.templates), func(t *template) bool {
		return !slices.ContainsFunc(before.crds(t.path), func(d document) bool { return !d.kept })
	})
	candidates := p.keepCandidates(exposed)
	for _, s := range candidates[:min(len(candidates), maxTrials)] {
		if before.count(isKept) == before.count(isCRD) {
			break
		}
		tried := with(values, s.Path, s.Value)
		after := p.render(tried)
		if after.err == nil && after.count(isKept) > before.count(isKept) && after.count(isCRD) == before.count(isCRD) &&
			after.count(isOtherKept) == before.count(isOtherKept) {
			s.Unless, s.Keeps = []model.ValuePath{s.Path}, true
			chosen, values, before = append(chosen, s), tried, after
		}
	}
	return chosen
}

func (p *prober) keepCandidates(exposed []*template) (candidates []model.Setting) {
	hasSwitch := slices.ContainsFunc(exposed, func(t *template) bool { return t.Mentions(keepPolicy) })
	var annotations []model.Setting
	for _, path := range p.reads(exposed) {
		value, _ := lookup(p.defaults, path)
		_, isTable := value.(table)
		on, isBool := value.(bool)
		switch name := strings.ToLower(path[len(path)-1]); {
		case (isTable || value == nil) && strings.Contains(name, "annotations"):
			annotations = append(annotations, model.Setting{Path: below(path, keepPolicy), Value: "keep"})
		case hasSwitch && (isBool || value == nil && strings.Contains(name, "keep")):
			candidates = append(candidates, model.Setting{Path: path, Value: !on})
		}
	}
	for _, list := range [][]model.Setting{candidates, annotations} {
		slices.SortStableFunc(list, func(a, b model.Setting) int { return order.TrueFirst(aboutCRDs(a.Path), aboutCRDs(b.Path)) })
	}
	return append(candidates, annotations...)
}

// mayKeep reports whether a template that rendered nothing takes its keep policy from one of the settings.
func (p *prober) mayKeep(t *template, settings []model.Setting) bool {
	return slices.ContainsFunc(settings, func(s model.Setting) bool {
		return s.Value == "keep" && slices.ContainsFunc(t.reads, func(path model.ValuePath) bool {
			return slices.Equal(path, s.Path[:len(s.Path)-1])
		})
	})
}
