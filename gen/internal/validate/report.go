package validate

import (
	"cmp"
	"errors"
	"slices"

	"github.com/crd2sdk/crd2sdk/gen/diag"
)

// Severity says whether a finding fails the check.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is one problem in a file.
type Finding struct {
	Severity Severity `json:"severity"`
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Column   int      `json:"column"`
	// Object is a resource's kind and name. It is empty in a values file.
	Object string `json:"object,omitempty"`
	// Path reads like spec.ports[0].name.
	Path    string `json:"path"`
	Message string `json:"message"`
	// Suggestion is the key or value that was probably meant.
	Suggestion string `json:"suggestion,omitempty"`
}

// Report is the outcome of a check.
type Report struct {
	// Findings are sorted by position.
	Findings []Finding `json:"findings"`
	// Chart is the name and version of the chart that was read, if any.
	Chart string `json:"chart,omitempty"`
	// Resources and ValuesFiles count what was checked.
	Resources   int `json:"resources"`
	ValuesFiles int `json:"valuesFiles"`
	// OtherGroups counts the objects that were passed over, by API group.
	OtherGroups map[string]int `json:"otherGroups"`
	// OtherFiles counts the files that hold neither objects nor values.
	OtherFiles int `json:"otherFiles"`
}

// Count returns the number of findings of one severity.
func (r *Report) Count(severity Severity) (n int) {
	for _, finding := range r.Findings {
		if finding.Severity == severity {
			n++
		}
	}
	return n
}

func (r *Report) add(pos diag.Pos, finding Finding) {
	finding.File, finding.Line, finding.Column = pos.File, pos.Line, pos.Column
	r.Findings = append(r.Findings, finding)
}

// addErrors adds what a parser has found.
func (r *Report) addErrors(err error) {
	problems, _ := errors.AsType[diag.Errors](err)
	for _, problem := range problems {
		r.add(problem.Pos, Finding{Severity: Error, Message: problem.Message})
	}
}

func (r *Report) passOver(group string, objects int) {
	if r.OtherGroups == nil {
		r.OtherGroups = map[string]int{}
	}
	r.OtherGroups[group] += objects
}

func (r *Report) merge(other *Report) {
	r.Findings = append(r.Findings, other.Findings...)
	r.Resources, r.ValuesFiles, r.OtherFiles = r.Resources+other.Resources, r.ValuesFiles+other.ValuesFiles, r.OtherFiles+other.OtherFiles
	for group, objects := range other.OtherGroups {
		r.passOver(group, objects)
	}
}

func (r *Report) sort() {
	slices.SortFunc(r.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column),
			cmp.Compare(a.Path, b.Path), cmp.Compare(a.Message, b.Message))
	})
	r.Findings = slices.Compact(r.Findings)
}
