package validate

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/crd2sdk/crd2sdk/gen/diag"
)

// text is a finding less its position, on one line.
func (f Finding) text() string {
	text := strings.Join(slices.DeleteFunc([]string{f.Object, f.Path, f.Message}, func(part string) bool { return part == "" }), ": ")
	if f.Suggestion != "" {
		text += fmt.Sprintf("; did you mean %q?", f.Suggestion)
	}
	return oneLine(text)
}

// oneLine keeps a line break in a name or a rule from starting a line, which a CI runner could take for a command.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsControl), " ")
}

// Text returns a line for each finding, and a summary.
func (r *Report) Text() []byte {
	var text []byte
	for _, f := range r.Findings {
		pos := diag.Pos{File: oneLine(f.File), Line: f.Line, Column: f.Column}
		text = fmt.Appendln(text, diag.Diagnostic{Pos: pos, Warning: f.Severity == Warning, Message: f.text()})
	}
	return fmt.Appendln(text, r.summary())
}

// GitHub returns the workflow commands that annotate each finding's line, and a summary.
func (r *Report) GitHub() []byte {
	var text []byte
	message, property := strings.NewReplacer("%", "%25"), strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	for _, f := range r.Findings {
		text = fmt.Appendf(text, "::%s file=%s,line=%d,col=%d::%s\n",
			f.Severity, property.Replace(oneLine(filepath.ToSlash(filepath.Clean(f.File)))), max(f.Line, 1), max(f.Column, 1), message.Replace(f.text()))
	}
	return fmt.Appendln(text, r.summary())
}

// JSON returns the whole report. Its lists and maps are never null.
func (r *Report) JSON() []byte {
	whole := *r
	whole.Findings, whole.OtherGroups = append([]Finding{}, r.Findings...), map[string]int{}
	maps.Copy(whole.OtherGroups, r.OtherGroups)
	text, _ := json.MarshalIndent(whole, "", "  ") // It holds only text and integers.
	return append(text, '\n')
}

// summary reads like "2 findings in 14 resources and 1 values file; passed over 3 objects (apps, core)".
func (r *Report) summary() string {
	text := count(r.Count(Error), "finding") + " in " + count(r.Resources, "resource")
	if r.ValuesFiles > 0 {
		text += " and " + count(r.ValuesFiles, "values file")
	}
	if r.Chart != "" {
		text += ", against " + r.Chart
	}
	var others []string
	if objects := 0; len(r.OtherGroups) > 0 {
		for _, n := range r.OtherGroups {
			objects += n
		}
		others = append(others, count(objects, "object")+" ("+strings.Join(slices.Sorted(maps.Keys(r.OtherGroups)), ", ")+")")
	}
	if r.OtherFiles > 0 {
		others = append(others, count(r.OtherFiles, "other file"))
	}
	if len(others) > 0 {
		text += "; passed over " + strings.Join(others, " and ")
	}
	return oneLine(text)
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
