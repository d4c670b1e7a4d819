package compat

import (
	"slices"
	"strings"
)

// Policy says whose programs count, and which findings a maintainer has accepted.
type Policy struct {
	// Outputs are keys of the configuration, such as "go". If there is none, those of the four languages count.
	Outputs  []string
	Accepted []Acceptance
}

// Acceptance lets the findings of a rule pass as minor changes.
type Acceptance struct {
	Rule Rule
	// Path limits it to the findings there and below.
	Path   string
	Reason string
}

// Covers reports whether a finding of a rule, at a path, is accepted.
func (a Acceptance) Covers(rule Rule, path string) bool {
	rest, below := strings.CutPrefix(path, a.Path)
	return rule == a.Rule && below && (a.Path == "" || rest == "" || strings.ContainsAny(rest[:1], "./["))
}

// audience is the outputs whose users feel a change.
type audience []string

var (
	inGo         = audience{"go"}
	inTypeScript = audience{"nodejs"}
	inTerraform  = audience{"terraform"}
	inSchema     = audience{"schema"}
	// Python and the schema have the same names.
	inPython = audience{"python", "schema"}
	inPulumi = slices.Concat(inGo, inTypeScript, inPython)
	inCode   = slices.Concat(inPulumi, inTerraform)
)

func (p Policy) counts(who audience) bool {
	outputs := p.Outputs
	if len(outputs) == 0 {
		outputs = []string{"go", "nodejs", "python", "terraform"}
	}
	return slices.ContainsFunc(who, func(output string) bool { return slices.Contains(outputs, output) })
}

// nameRule returns the rule for a name that an audience loses: that of its first language that counts, if any does.
func (p Policy) nameRule(who audience) (rule Rule, counts bool) {
	rules := map[string]Rule{"go": GoNameRemoved, "nodejs": TypeScriptNameRemoved, "python": PythonNameRemoved, "schema": PythonNameRemoved, "terraform": TerraformNameRemoved}
	for _, output := range who {
		if p.counts(audience{output}) {
			return rules[output], true
		}
	}
	return "", false
}
