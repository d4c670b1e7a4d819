// Package usage is the one analyser of a chart's templates. It runs them on symbols in place of values, down every
// branch. So it learns how each value is treated and under which field of which manifest it is written, which files
// are read, and under which conditions a piece of text is written. Start at [Trace].
package usage

import (
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"

	"github.com/crd2sdk/crd2sdk/gen/internal/read/subcharts"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Analysis is what the templates of a chart and its subcharts do.
type Analysis struct {
	// Values is the root's. A subchart's "global" is the same [Value] as the root's.
	Values *Value
	// Templates are those that Helm renders by themselves.
	Templates []*Template
	FileReads []FileRead
}

// Template is a file that Helm renders, with all that it includes.
type Template struct {
	Chart *subcharts.Node
	File  *common.File
	run   *run
}

// runs returns the template's own run and those of its includes, each once.
func (t *Template) runs() []*run {
	all, seen := []*run{t.run}, map[*run]bool{}
	for i := 0; i < len(all); i++ {
		for _, included := range all[i].included {
			if !seen[included] {
				all, seen[included] = append(all, included), true
			}
		}
	}
	return all
}

// Reads returns the values that the template names, as paths from the root's values. Some come twice.
func (t *Template) Reads() (paths []model.ValuePath) {
	for _, r := range t.runs() {
		for _, read := range r.reads {
			if path := read.value.path(); path != nil && !slices.Equal(path, t.Chart.Prefix) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// ReadsBetween returns the values that a file names on some of its lines, the last line first. file is as in messages.
func (a *Analysis) ReadsBetween(file string, firstLine, lastLine int) (paths []model.ValuePath) {
	byLine := map[int][]model.ValuePath{}
	for _, t := range a.Templates {
		for _, r := range t.runs() {
			if r.template.source.name != file {
				continue
			}
			for _, read := range r.reads {
				if path, line := read.value.path(), r.template.source.line(read.offset); path != nil {
					byLine[line] = append(byLine[line], path)
				}
			}
		}
	}
	for line := lastLine; line >= firstLine; line-- {
		paths = append(paths, byLine[line]...)
	}
	return paths
}

// Files returns the files of charts that the template may read.
func (t *Template) Files() (files []*common.File) {
	for _, r := range t.runs() {
		for _, read := range r.files {
			for _, file := range read.Chart.Chart.Files {
				if read.Matches(file.Name) {
					files = append(files, file)
				}
			}
		}
	}
	return files
}

// Mentions reports whether a phrase stands anywhere in the template's source.
func (t *Template) Mentions(phrase string) bool {
	return slices.ContainsFunc(t.runs(), func(r *run) bool {
		return strings.Contains(r.template.source.text, phrase) && strings.Contains(r.template.body.String(), phrase)
	})
}

// Writes reports whether the template may write constant text that matches. With orAnyValue, all output that is not
// constant counts too. It also returns conditions without which none of that is written. They are on the values
// that isSwitch accepts, and their Default is not set.
func (t *Template) Writes(matches func(text string) bool, orAnyValue bool, isSwitch func(model.ValuePath) bool) (found bool, when []model.Condition) {
	answer := newSolver(isSwitch).search(func(x *text) bool { return orAnyValue && x.hole != nil || matches(x.literal) }).in(t.run.output)
	return answer.found, answer.when
}
