// Package compat compares two SDKs as their users would feel the change, and advises the next version. It reads
// named models and returns findings as data, which a [Report] prints. Start at [Compare].
package compat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Finding is one change.
type Finding struct {
	Rule     Rule `json:"rule"`
	Breaking bool `json:"breaking"`
	// Path is "values.a.b", "group/version/Kind.a.b", or the start of one.
	Path string `json:"path"`
	// Message is one line. Text from the input stands between backticks.
	Message string `json:"message"`
	// Also lists the other paths with this change, which have the same type.
	Also []string `json:"also,omitempty"`
}

// Report is all the changes from one SDK to another.
type Report struct {
	Step Step
	// Findings are sorted by rule, the breaking ones first, and then by path.
	Findings []Finding
}

// Breaking reports whether any finding is.
func (r *Report) Breaking() bool { return r.Step == Major }

// Compare returns what changes from before to after. Both must have been loaded by package gen, the second
// with the names of the first.
func Compare(before, after *model.Package) *Report {
	c := &comparison{seen: map[cause]int{}}
	c.chart(before.Chart, after.Chart)
	c.kinds(before, after)
	if len(before.ExtraCRDs()) > 0 && len(after.ExtraCRDs()) == 0 {
		c.add(GoNameRemoved, "CRDs", "", "the component %s is gone, because no CRD is left that the chart does not ship", code("CRDs"))
	}

	report := &Report{Findings: c.findings}
	order := Rules()
	slices.SortStableFunc(report.Findings, func(a, b Finding) int {
		return cmp.Or(slices.Index(order, a.Rule)-slices.Index(order, b.Rule), strings.Compare(a.Path, b.Path))
	})
	for _, f := range report.Findings {
		report.Step = max(report.Step, f.Rule.Step())
	}
	return report
}

type comparison struct {
	findings []Finding
	// seen leads to the finding that stands for every use of a shared shape.
	seen map[cause]int
}

// cause identifies a change, wherever it shows.
type cause struct {
	rule            Rule
	origin, message string
}

// add records a finding. Those with the same origin and message become one.
func (c *comparison) add(rule Rule, path, origin, format string, args ...any) {
	key := cause{rule, cmp.Or(origin, path), fmt.Sprintf(format, args...)}
	if i, repeated := c.seen[key]; repeated {
		if path != c.findings[i].Path {
			c.findings[i].Also = append(c.findings[i].Also, path)
		}
		return
	}
	c.seen[key] = len(c.findings)
	c.findings = append(c.findings, Finding{Rule: rule, Breaking: rule.Step() == Major, Path: path, Message: key.message})
}

func (c *comparison) chart(before, after *model.Chart) {
	const root = "values"
	switch {
	case before == nil && after == nil:
		return
	case before == nil:
		c.add(ChartAdded, root, "", "the SDK now installs the chart %s", code(after.Name))
		return
	case after == nil:
		c.add(ChartRemoved, root, "", "the SDK no longer installs the chart %s", code(before.Name))
		return
	}
	if before.Version != after.Version {
		c.add(ChartVersionChanged, "chart", "", "goes from %s to %s", code(before.Version), code(after.Version))
	}
	c.renamed(cursor{path: root}, before.Component, after.Component)
	c.fields(cursor{path: root, inValues: true}, before.Values, after.Values)
}

func (c *comparison) kinds(before, after *model.Package) {
	type groupKind struct{ group, kind string }
	index := func(pkg *model.Package) map[groupKind]*model.CRD {
		crds := map[groupKind]*model.CRD{}
		for _, crd := range pkg.CRDs {
			crds[groupKind{crd.Group, crd.Kind}] = crd
		}
		return crds
	}
	olds, news := index(before), index(after)
	var removed, added []*model.Resource
	for _, crd := range after.CRDs {
		if old := olds[groupKind{crd.Group, crd.Kind}]; old == nil {
			c.add(KindAdded, crd.Group+"/"+crd.Kind, "", "added")
		} else {
			added = append(added, versionsOnlyIn(crd, old)...)
		}
	}
	for _, old := range before.CRDs {
		crd := news[groupKind{old.Group, old.Kind}]
		if crd == nil {
			c.add(KindRemoved, old.Group+"/"+old.Kind, "", "removed")
			continue
		}
		removed = append(removed, versionsOnlyIn(old, crd)...)
		if old.Namespaced != crd.Namespaced {
			scopes := map[bool]string{true: "namespaced", false: "cluster-scoped"}
			c.add(ScopeChanged, old.Group+"/"+old.Kind, "", "was %s, is now %s", scopes[old.Namespaced], scopes[crd.Namespaced])
		}
		for _, r := range old.Versions {
			if twin := version(crd, r.Version); twin != nil {
				c.resource(r, twin)
			}
		}
	}
	c.versions(VersionRemoved, "removed", removed, after)
	c.versions(VersionAdded, "added", added, before)
}

func version(crd *model.CRD, name string) *model.Resource {
	if i := slices.IndexFunc(crd.Versions, func(r *model.Resource) bool { return r.Version == name }); i >= 0 {
		return crd.Versions[i]
	}
	return nil
}

func versionsOnlyIn(crd, other *model.CRD) []*model.Resource {
	return slices.DeleteFunc(slices.Clone(crd.Versions), func(r *model.Resource) bool { return version(other, r.Version) != nil })
}

// versions reports resources that the other SDK lacks: once for a whole API version, if it lacks all of that.
func (c *comparison) versions(rule Rule, verb string, resources []*model.Resource, other *model.Package) {
	kinds := map[string][]string{}
	for _, r := range resources {
		if slices.ContainsFunc(other.Modules, func(m *model.Module) bool { return m.Group == r.CRD.Group && m.Version == r.Version }) {
			c.add(rule, resourcePath(r), "", "%s", verb)
		} else {
			kinds[r.APIVersion()] = append(kinds[r.APIVersion()], r.CRD.Kind)
		}
	}
	for apiVersion, names := range kinds {
		c.add(rule, apiVersion, "", "%s, with %s", verb, codes(names))
	}
}

func resourcePath(r *model.Resource) string { return r.APIVersion() + "/" + r.CRD.Kind }

func (c *comparison) resource(before, after *model.Resource) {
	at := cursor{path: resourcePath(before), atRoot: true}
	if before.Deprecated == "" && after.Deprecated != "" {
		c.add(Deprecated, at.path, "", "deprecated: %s", code(after.Deprecated))
	}
	if before.Module.Path != after.Module.Path {
		c.add(GoNameRemoved, before.APIVersion(), "", "the Go package %s is now %s", code(before.Module.Path), code(after.Module.Path))
	}
	c.renamed(at, before.Name, after.Name)
	c.renamed(at, before.StateName, after.StateName)
	c.renamedIn(TerraformNameRemoved, at, "module", before.TerraformModule, after.TerraformModule)
	c.typeScriptNames(at, before, after)
	for _, ref := range before.References {
		i := slices.IndexFunc(after.References, func(r model.Reference) bool { return r.Method == ref.Method })
		origin := before.CRD.Name
		if i < 0 {
			c.add(ReferenceChanged, at.path, origin, "the method %s is gone", code(ref.Method))
		} else if now := after.References[i].Shape; now.ID() != ref.Shape.ID() {
			c.add(ReferenceChanged, at.path, origin, "%s returns %s, not %s", code(ref.Method), goType(now), goType(ref.Shape))
		} else {
			c.renamedIn(TerraformNameRemoved, at, "output", ref.TerraformOutput, after.References[i].TerraformOutput)
		}
	}
	c.fields(at, before.Type, after.Type)
}

// typeScriptNames reports the ways to a resource and to its fields that only TypeScript had.
func (c *comparison) typeScriptNames(at cursor, before, after *model.Resource) {
	if old := before.Module.TypeScript; old.AtRoot && !after.Module.TypeScript.AtRoot {
		c.add(TypeScriptNameRemoved, before.APIVersion(), "", "the package's root no longer has %s; use %s", code(old.Version), code(old.Group+"."+old.Version))
	}
	for _, old := range before.TypeScriptMembers {
		if f := after.Type.Field(old.Name); f != nil && !slices.Contains(after.TypeScriptMembers, f) {
			c.at(at.field(old.Name), TypeScriptNameRemoved, "a method has the name of the property %s now", code(old.Name))
		}
	}
}
