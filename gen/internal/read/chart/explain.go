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
)

// linesBefore is how far above a failing line its cause is sought.
const linesBefore = 12

// explain turns a failure to render into an error with its position, and the value that cures it.
func (p *prober) explain(failure error, user table) error {
	problem := diag.Diagnostic{Pos: diag.Pos{File: p.tree.Dir}}
	cause := strings.Join(strings.Fields(failure.Error()), " ")
	positions := regexp.MustCompile(`([^\s()"]+/templates/[^\s:"]+):(\d+)`).FindAllStringSubmatch(cause, -1)
	if _, message, found := strings.Cut(cause, "): "); found && len(positions) == 1 {
		cause = message
	}
	problem.Message = "the chart does not render: " + redact(cause, user)
	if len(positions) == 0 {
		return problem
	}
	position := positions[len(positions)-1]
	problem.Pos.File = displayed(p.tree.Dir, position[1])
	problem.Pos.Line, _ = strconv.Atoi(position[2])
	if strings.HasPrefix(failure.Error(), "parse error") {
		return problem
	}

	suspects := p.suspects(position[1], problem.Pos.Line, cause)
	suspects = slices.DeleteFunc(suspects, func(s model.Setting) bool { given, _ := lookup(user, s.Path); return truthy(given) && s.Value != false })
	results := p.try(user, suspects)
	cure := slices.IndexFunc(results, func(r *rendering) bool { return r.err == nil })
	if cure < 0 {
		// The chart may need more values; the next run names the next.
		cure = slices.IndexFunc(results, func(r *rendering) bool { return r.err.Error() != failure.Error() })
	}
	if cure < 0 {
		problem.Message += "; give it the values that it needs with --set or -f"
		return problem
	}
	value := "VALUE"
	if on, isBool := suspects[cure].Value.(bool); isBool {
		value = strconv.FormatBool(on)
	}
	keys := slices.Clone(suspects[cure].Path)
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
			missing = append(missing, model.Setting{Path: path, Value: "example"})
		}
	}
	return append(missing, switches...)
}

// redact hides the user's text values, which a chart may quote and which may be secrets.
func redact(message string, value any) string {
	switch value := value.(type) {
	case string:
		if len(value) >= 6 {
			return strings.ReplaceAll(message, value, "[value]")
		}
	case table:
		for _, entry := range value {
			message = redact(message, entry)
		}
	case []any:
		for _, item := range value {
			message = redact(message, item)
		}
	}
	return message
}
