package chart

import (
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
	problem := diag.Diagnostic{Pos: diag.Pos{File: p.display}}
	cause := strings.Join(strings.Fields(failure.Error()), " ")
	places := regexp.MustCompile(`([^\s()"]+/templates/[^\s:"]+):(\d+)`).FindAllStringSubmatch(cause, -1)
	if _, message, found := strings.Cut(cause, "): "); found && len(places) == 1 {
		cause = message
	}
	problem.Message = "the chart does not render: " + redact(cause, user)
	if len(places) == 0 {
		return problem
	}
	place := places[len(places)-1]
	problem.Pos.File = displayed(p.display, place[1])
	problem.Pos.Line, _ = strconv.Atoi(place[2])
	if strings.HasPrefix(failure.Error(), "parse error") {
		return problem
	}

	suspects := p.suspects(place[1], problem.Pos.Line, cause)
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
func (p *prober) suspects(file string, line int, message string) []model.Setting {
	reference := regexp.MustCompile(`\.Values((?:\)*\.\w+)+)`)
	var missing, switches []model.Setting
	seen := map[string]bool{}
	collect := func(in *part, lines []string) {
		for _, text := range slices.Backward(lines[max(len(lines)-linesBefore, 0):]) {
			for _, match := range reference.FindAllStringSubmatch(text, -1) {
				path := in.value(strings.Split(strings.ReplaceAll(match[1], ")", ""), ".")[1:]...)
				value, _ := lookup(p.defaults, path)
				if key := strings.Join(path, "."); !seen[key] {
					seen[key] = true
					if on, isBool := value.(bool); isBool {
						switches = append(switches, model.Setting{Path: path, Value: !on})
					} else if value == nil || value == "" {
						missing = append(missing, model.Setting{Path: path, Value: "example"})
					}
				}
			}
		}
	}
	opening := message[:min(len(message), 24)]
	for _, part := range p.parts {
		for _, t := range part.chart.Templates {
			lines := strings.Split(string(t.Data), "\n")
			if at := slices.IndexFunc(lines, func(text string) bool { return strings.Contains(text, opening) }); at >= 0 {
				collect(part, lines[:at+1])
			}
			if path.Join(part.chart.ChartFullPath(), t.Name) == file {
				collect(part, lines[:min(line, len(lines))])
			}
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
