package helmrender

import (
	"regexp"
	"slices"
	"strings"
)

var objectKind = regexp.MustCompile(`(?m)^kind: *["']?(\w+)`)

// muted returns a template in which the object at a line prints nothing but its constant text, so that a CRD beside
// it can render. Lines keep their numbers. It reports false if that object may be a CRD, or the template spells none.
func muted(text string, line int) (string, bool) {
	if !strings.Contains(text, crdKind) {
		return text, false
	}
	start, end, offset, number := 0, len(text), 0, 0
	for row := range strings.Lines(text) {
		if number++; strings.HasPrefix(row, "---") && number > line {
			end = offset
			break
		} else if strings.HasPrefix(row, "---") {
			start = offset
		}
		offset += len(row)
	}
	if kind := objectKind.FindStringSubmatch(text[start:end]); kind == nil || kind[1] == crdKind || strings.HasSuffix(kind[1], "List") {
		return text, false
	}
	out := []byte(text)
	for a := range actions(text) {
		from, to := a[0].at, a[len(a)-1].end()
		if from < start || to > end || to-from < len(`""`) || steers(a) {
			continue
		}
		for i := from; i < to; i++ {
			if out[i] != '\n' {
				out[i] = ' '
			}
		}
		copy(out[from:], `""`)
	}
	return string(out), string(out) != text
}

// steers reports whether other parts of the template may depend on an action.
func steers(a action) bool {
	keywords := []string{"if", "else", "end", "range", "with", "define", "block", "break", "continue"}
	return slices.Contains(keywords, a[0].text) || slices.ContainsFunc(a, func(t token) bool { return t.text == "=" })
}
