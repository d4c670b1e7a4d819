package chart

import (
	"regexp"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/crd"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/helmrender"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// Definitions returns every CRD that the chart can create. Of two with one name, that of this run's values counts.
// It does not read those that are known already, which is most of a run where a project has its CRDs twice.
func (r *Reading) Definitions(known []*model.CRD, diags *diag.List) []*model.CRD {
	isKnown := func(d document) bool {
		return d.isCRD && slices.ContainsFunc(known, func(c *model.CRD) bool { return c.Name == d.name })
	}
	files := slices.DeleteFunc(slices.Clone(r.files), func(file yamldoc.File) bool {
		if len(known) == 0 {
			return false
		}
		return !slices.ContainsFunc(split(file.Name, string(file.Data)), func(d document) bool { return !isKnown(d) && !onlyComments(d.text) })
	})
	var found diag.List
	all := crd.Read(files, &found)
	report(&found, diags, r.user)
	for _, d := range r.optional {
		named := func(c *model.CRD) bool { return c.Name == d.name }
		if isKnown(d) || slices.ContainsFunc(all, named) {
			continue
		}
		// One that is off by default and cannot be read must not stop those who leave it off.
		var problems diag.List
		found := d.read(&problems)
		if at := slices.IndexFunc(found, named); at >= 0 && problems.Err() == nil {
			found[at].Optional = true
			all = append(all, found[at])
		}
	}
	return all
}

// maxGuesses bounds the renderings that a chart's optional CRDs may cost beyond those that their conditions call for.
const maxGuesses = 12

// switchedOn returns a rendering in which a template has CRDs, or an empty one. It warns of CRDs that lack a value.
func (p *prober) switchedOn(t *template, values table, diags *diag.List) *rendering {
	for _, condition := range t.when {
		if !holds(condition, values) {
			values = with(values, condition[0].Path, !condition[0].Negated)
		}
	}
	clusters := []helmrender.Cluster{{}}
	if apis := p.askedAPIs(); t.Mentions("APIVersions") && len(apis) > 0 {
		clusters = append(clusters, helmrender.Cluster{APIs: apis})
	}
	if t.Mentions("lookup") {
		clusters = append(clusters, helmrender.Cluster{APIs: p.askedAPIs(), Installed: true})
	}
	for _, cluster := range clusters {
		if r := p.renderLeniently(cluster, values, ""); r.shows(t) {
			return r
		}
	}
	for _, s := range p.guessesFor(t) {
		if p.guesses++; p.guesses > maxGuesses {
			break
		}
		if r := p.renderLeniently(helmrender.Cluster{}, with(values, s.Path, s.Value), ""); r.shows(t) {
			return r
		}
	}
	if r := p.renderLeniently(helmrender.Cluster{}, values, ""); r.skipped(t) || len(r.crds(t.path)) > 0 {
		if failure := p.renderLeniently(helmrender.Cluster{}, values, t.path).err; failure != nil {
			problem := p.explain(failure, values, t.path)
			diags.Warnf(problem.Pos, "%s. It is off by default, and gets no types until then", problem.Message)
		}
	}
	return &rendering{}
}

var comparison = regexp.MustCompile(`\beq +(?:\$?\.Values\.([\w.]+) +"([^"]+)"|"([^"]+)" +\$?\.Values\.([\w.]+))`)

// guessesFor returns the texts that a template compares values with, and then the opposite of each boolean that it reads.
func (p *prober) guessesFor(t *template) (guesses []model.Setting) {
	for _, m := range comparison.FindAllStringSubmatch(string(t.File.Data), -1) {
		guesses = append(guesses, model.Setting{Path: below(t.Chart.Prefix, strings.Split(m[1]+m[4], ".")...), Value: m[2] + m[3]})
	}
	for _, path := range t.reads {
		value, _ := lookup(p.defaults, path)
		if on, isBool := value.(bool); isBool && !slices.ContainsFunc(slices.Concat(t.when...), func(s model.Switch) bool { return slices.Equal(s.Path, path) }) {
			guesses = append(guesses, model.Setting{Path: path, Value: !on})
		}
	}
	return guesses
}

var askedAPI = regexp.MustCompile(`APIVersions\.Has +"([^"]+)"`)

// askedAPIs returns the APIs that templates ask the cluster for by name.
func (p *prober) askedAPIs() (apis []string) {
	for _, node := range p.tree.All() {
		for _, t := range node.Chart.Templates {
			for _, m := range askedAPI.FindAllSubmatch(t.Data, -1) {
				apis = append(apis, string(m[1]))
			}
		}
	}
	slices.Sort(apis)
	return slices.Compact(apis)
}

// isNeverUpgraded reports whether the CRDs that a template has in a rendering are hooks, or are left out once they exist.
func (p *prober) isNeverUpgraded(t *template, first *rendering) bool {
	crds := first.crds(t.path)
	if slices.ContainsFunc(crds, func(d document) bool { return d.hook }) {
		return true
	}
	if len(crds) == 0 || first.cluster.Installed || !slices.ContainsFunc([]string{"lookup", "APIVersions", "IsInstall", "IsUpgrade"}, t.Mentions) {
		return false
	}
	later := helmrender.Cluster{APIs: slices.Clone(first.cluster.APIs), Installed: true}
	for _, d := range crds {
		_, group, _ := strings.Cut(d.name, ".")
		later.APIs = append(later.APIs, slices.DeleteFunc(p.askedAPIs(), func(api string) bool { return !strings.HasPrefix(api, group+"/") })...)
	}
	slices.Sort(later.APIs)
	later.APIs = slices.Compact(later.APIs)
	again := p.renderLeniently(later, first.values, "")
	return again.err == nil && !again.skipped(t) && len(again.crds(t.path)) < len(crds)
}
