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
	// Accepted marks a finding that would be breaking but for an [Acceptance], whose Reason it has.
	Accepted bool   `json:"accepted,omitempty"`
	Reason   string `json:"reason,omitempty"`
}

// Report is all the changes from one SDK to another.
type Report struct {
	Step Step
	// Findings are sorted by rule, the breaking ones first, and then by path.
	Findings []Finding
}

// Breaking reports whether any finding is.
func (r *Report) Breaking() bool { return r.Step == Major }

// Compare returns what changes from before to after, in any language. Both must have been loaded by package gen, the
// second with the names of the first.
func Compare(before, after *model.Package) *Report {
	return Policy{}.Compare(APIOf(before), APIOf(after))
}

// Compare returns what changes from before to after for the users of the policy's outputs.
func (p Policy) Compare(before, after *API) *Report {
	c := &comparison{Policy: p, seen: map[cause]int{}}
	if before.surface.Name != "" {
		c.renamed(inPulumi, cursor{path: "name"}, "SDK", before.surface.Name, after.surface.Name)
	}
	c.chart(before.surface.Chart, after.surface.Chart)
	c.kinds(before.surface.Kinds, after.surface.Kinds)
	if before.surface.InstallsCRDs && !after.surface.InstallsCRDs {
		c.lost(inCode, cursor{path: "CRDs"}, "the component %s is gone, because no CRD is left that the chart does not ship", code("CRDs"))
	}

	report := &Report{Findings: c.findings}
	order := Rules()
	slices.SortStableFunc(report.Findings, func(a, b Finding) int {
		return cmp.Or(a.section()-b.section(), slices.Index(order, a.Rule)-slices.Index(order, b.Rule), strings.Compare(a.Path, b.Path))
	})
	for _, f := range report.Findings {
		step := f.Rule.Step()
		if f.Accepted {
			step = Minor
		}
		report.Step = max(report.Step, step)
	}
	return report
}

type comparison struct {
	Policy
	findings []Finding
	// newKinds are those of the second SDK, by "group/Kind".
	newKinds map[string]*kindAPI
	// seen leads to the finding that stands for every use of a shared shape.
	seen map[cause]int
}

// cause identifies a change, wherever it shows.
type cause struct {
	rule            Rule
	origin, message string
	// acceptance is an index of Accepted, or -1. One path of a shared shape may be accepted, and another not.
	acceptance int
}

// add records a finding. Those with the same origin and message become one.
func (c *comparison) add(rule Rule, path, origin, format string, args ...any) {
	acceptance := slices.IndexFunc(c.Accepted, func(a Acceptance) bool { return rule.Step() == Major && a.Covers(rule, path) })
	key := cause{rule, cmp.Or(origin, path), fmt.Sprintf(format, args...), acceptance}
	if i, repeated := c.seen[key]; repeated {
		if path != c.findings[i].Path {
			c.findings[i].Also = append(c.findings[i].Also, path)
		}
		return
	}
	finding := Finding{Rule: rule, Breaking: rule.Step() == Major, Path: path, Message: key.message}
	if acceptance >= 0 {
		finding.Breaking, finding.Accepted, finding.Reason = false, true, c.Accepted[acceptance].Reason
	}
	c.seen[key], c.findings = len(c.findings), append(c.findings, finding)
}

func (c *comparison) at(p cursor, rule Rule, format string, args ...any) {
	c.add(rule, p.path, p.origin, format, args...)
}

// lost records that an audience can no longer write a name.
func (c *comparison) lost(who audience, p cursor, format string, args ...any) {
	if rule, counts := c.nameRule(who); counts {
		c.at(p, rule, format, args...)
	}
}

// renamed records a name that has changed. what says which sort of name it is.
func (c *comparison) renamed(who audience, p cursor, what, before, after string) {
	if before != after {
		c.lost(who, p, "the %s %s is now %s", what, code(before), code(after))
	}
}
