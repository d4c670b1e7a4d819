package chart

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/helmrender"
)

// linesBefore is how far above a failing line its cause is sought.
const linesBefore = 12

var templatePosition = regexp.MustCompile(`([^\s()"]+/templates/[^\s:"]+):(\d+)`)

// locate takes Helm's error apart. helmPath is empty if it names no template.
func locate(failure error) (helmPath string, line int, cause string) {
	cause = strings.Join(strings.Fields(failure.Error()), " ")
	positions := templatePosition.FindAllStringSubmatch(cause, -1)
	if len(positions) == 0 {
		return "", 0, cause
	}
	if _, message, found := strings.Cut(cause, "): "); found && len(positions) == 1 {
		cause = message
	}
	last := positions[len(positions)-1]
	line, _ = strconv.Atoi(last[2])
	return last[1], line, cause
}

// cure returns a setting that takes the template strict past a failure.
func (p *prober) cure(failure error, values table, strict string) (cure model.Setting, found bool) {
	helmPath, line, cause := locate(failure)
	if helmPath == "" || strict == "" {
		return cure, false
	}
	suspects := slices.DeleteFunc(p.suspects(helmPath, line, cause), func(s model.Setting) bool {
		given, _ := lookup(values, s.Path)
		return truthy(given) && s.Value != false
	})
	for _, s := range suspects[:min(len(suspects), maxTrials)] {
		r := p.renderLeniently(helmrender.Cluster{}, with(values, s.Path, s.Value), strict)
		if r.err == nil {
			return s, true
		}
		// The template may need more values than one.
		if !found && r.err.Error() != failure.Error() {
			cure, found = s, true
		}
	}
	return cure, found
}

// explain turns a failure to render into an error with its position, and the value that cures it in the template strict.
func (p *prober) explain(failure error, values table, strict string) diag.Diagnostic {
	helmPath, line, cause := locate(failure)
	problem := diag.Diagnostic{Pos: diag.Pos{File: p.tree.Dir}, Message: "the chart does not render: " + redact(cause, p.user)}
	if helmPath != "" {
		problem.Pos = diag.Pos{File: displayed(p.tree.Dir, helmPath), Line: line}
	}
	if strict == "" {
		return problem
	}
	problem.Message = "a CRD does not render: " + redact(cause, p.user)
	if p.alone {
		problem.Message += "; " + renderItYourself
		return problem
	}
	cure, found := p.cure(failure, values, strict)
	if !found {
		problem.Message += "; give it the values that it needs with --set or -f"
		if slices.ContainsFunc(p.templates, func(t *template) bool { return t.path == strict && t.Mentions("lookup") }) {
			problem.Message += ", or, if only a cluster has them, read the CRDs from one with --crds cluster: and no --chart"
		}
		return problem
	}
	value := "VALUE"
	if on, isBool := cure.Value.(bool); isBool {
		value = strconv.FormatBool(on)
	}
	keys := slices.Clone(cure.Path)
	for i, key := range keys {
		keys[i] = strings.ReplaceAll(key, ".", `\.`)
	}
	problem.Message += "; add --set " + strings.Join(keys, ".") + "=" + value + ", which is used only to find its CRDs"
	return problem
}

// suspects returns changes to the values that are read at or just above the failing line, or the line that holds the
// chart's own message, which may be in an included template. Missing values come before switches.
func (p *prober) suspects(helmPath string, line int, message string) []model.Setting {
	var paths []model.ValuePath
	opening := []byte(message[:min(len(message), 24)])
	for _, node := range p.tree.All() {
		for _, t := range node.Chart.Templates {
			above := func(line int) []model.ValuePath {
				return p.analysis().ReadsBetween(node.Dir+"/"+t.Name, line-linesBefore+1, line)
			}
			if before, _, found := bytes.Cut(t.Data, opening); found {
				paths = append(paths, above(1+bytes.Count(before, []byte("\n")))...)
			}
			if path.Join(node.Chart.ChartFullPath(), t.Name) == helmPath {
				paths = append(paths, above(line)...)
			}
		}
	}
	var missing, switches []model.Setting
	for i, path := range paths {
		value, _ := lookup(p.defaults, path)
		switch on, isBool := value.(bool); {
		case slices.ContainsFunc(paths[:i], func(earlier model.ValuePath) bool { return slices.Equal(earlier, path) }):
		case isBool:
			switches = append(switches, model.Setting{Path: path, Value: !on})
		case value == nil || value == "":
			missing = append(missing, model.Setting{Path: path, Value: example})
		}
	}
	return append(missing, switches...)
}
