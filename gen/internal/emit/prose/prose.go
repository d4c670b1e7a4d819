// Package prose lays out the documentation that outputs carry.
package prose

import (
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Paragraphs joins the texts that are not empty, with a blank line between them.
func Paragraphs(texts ...string) string {
	for i, text := range texts {
		texts[i] = strings.TrimSpace(text)
	}
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}

// Markdown puts text on one line, with nothing in it that Markdown or HTML would act on.
func Markdown(text string) string {
	var out strings.Builder
	for word := range strings.FieldsSeq(text) {
		if out.Len() > 0 {
			out.WriteByte(' ')
		} else if strings.ContainsAny(word[:1], "#+-=") {
			out.WriteByte('\\')
		}
		for i := range len(word) {
			switch word[i] {
			case '\\', '`', '*', '_', '[', ']', '<', '>', '|', '&', '~', '$':
				out.WriteByte('\\')
			}
			out.WriteByte(word[i])
		}
	}
	return out.String()
}

// Code returns text as a Markdown code span that is safe in a table.
func Code(text string) string {
	if text == "" || strings.ContainsAny(text, "`|\r\n") {
		return "<code>" + Markdown(text) + "</code>"
	}
	return "`" + text + "`"
}

// EmbeddedChart returns the section of a README that lists the SDK's own copy of the chart, or "" if it has none.
func EmbeddedChart(pkg *model.Package) string {
	if len(pkg.Embedded) == 0 {
		return ""
	}
	var text strings.Builder
	text.WriteString("\n## Embedded chart\n\nThis SDK holds a copy of the chart, with these files and no others:\n\n")
	for _, name := range pkg.Embedded {
		text.WriteString("- " + Code(name) + "\n")
	}
	return text.String()
}
