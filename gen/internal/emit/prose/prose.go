// Package prose lays out the documentation that outputs carry.
package prose

import (
	"fmt"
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

// ForSite keeps a site generator from running what stands between braces in Markdown that has no code span.
func ForSite(markdown string) string { return strings.ReplaceAll(markdown, "{", "&#123;") }

// Code returns text as a Markdown code span that is safe in a table.
func Code(text string) string {
	if text == "" || strings.ContainsAny(text, "`|\r\n") {
		return "<code>" + Markdown(text) + "</code>"
	}
	return "`" + text + "`"
}

// Fenced returns source as a block of code that no line of it can close.
func Fenced(language string, source []byte) string {
	fence := "```"
	for strings.Contains(string(source), fence) {
		fence += "`"
	}
	return fence + language + "\n" + strings.TrimSpace(string(source)) + "\n" + fence
}

// Link returns a Markdown link. The address cannot end it early.
func Link(text, address string) string {
	var escaped strings.Builder
	for _, c := range []byte(address) {
		if c <= ' ' || c > '~' || strings.IndexByte("()<>[]{}\\`\"|", c) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", c)
		} else {
			escaped.WriteByte(c)
		}
	}
	return "[" + Markdown(text) + "](" + escaped.String() + ")"
}

// About returns a section to add to a README, which says who publishes the package, or "" if nothing is known.
func About(about model.About, readme string) string {
	var facts []string
	for _, fact := range [][2]string{{"Author", about.Author}, {"Licence", about.License}, {"Keywords", strings.Join(about.Keywords, ", ")}} {
		if fact[1] != "" {
			facts = append(facts, "- "+fact[0]+": "+Markdown(fact[1]))
		}
	}
	for _, link := range [][2]string{{"Homepage", about.Homepage}, {"Repository", about.Repository}} {
		if link[1] != "" {
			facts = append(facts, "- "+Link(link[0], link[1]))
		}
	}
	description := Markdown(about.Description)
	if strings.Contains(readme, description) {
		description = ""
	}
	if text := Paragraphs(description, strings.Join(facts, "\n")); text != "" {
		return "\n## About\n\n" + ForSite(text) + "\n"
	}
	return ""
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
