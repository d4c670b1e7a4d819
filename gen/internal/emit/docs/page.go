package docs

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/prose"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
)

// page is a Markdown file in the making.
type page struct {
	bytes.Buffer
	// sections has the names of the types that the page describes so far.
	sections map[string]bool
}

// newPage starts with the title, where site generators look for it.
func newPage(title string) *page {
	p := &page{sections: map[string]bool{}}
	p.WriteString("# " + text(title) + "\n\n<!-- " + fileset.Marker + " -->\n")
	return p
}

func (p *page) file(path string) fileset.File { return fileset.File{Path: path, Data: p.Bytes()} }

func (p *page) heading(level int, title string) {
	p.paragraph(strings.Repeat("#", level) + " " + text(title))
}

func (p *page) paragraph(markdown string) {
	if markdown != "" {
		p.WriteString("\n" + markdown + "\n")
	}
}

func (p *page) description(plain string) {
	for paragraph := range strings.SplitSeq(plain, "\n\n") {
		p.paragraph(richText(paragraph))
	}
}

func (p *page) startTable(columns ...string) {
	p.WriteString("\n")
	p.row(columns...)
	p.WriteString("|" + strings.Repeat(" --- |", len(columns)) + "\n")
}

func (p *page) row(cells ...string) { p.WriteString("| " + strings.Join(cells, " | ") + " |\n") }

// text puts outside text on one line.
func text(plain string) string { return prose.ForSite(prose.Markdown(plain)) }

var spanOrLink = regexp.MustCompile("`([^`]+)`|" + `\[([^\[\]{}]+)\]\((https?://[^\s()]+)\)`)

// richText is [text] for a description, whose code spans and links to the web are written anew. All else stays text.
func richText(plain string) string {
	plain = strings.Join(strings.Fields(plain), " ")
	var out strings.Builder
	between := func(part string) {
		inner := strings.TrimSpace(part)
		before, after, _ := strings.Cut(part, inner)
		// An exclamation mark would make the next link an image.
		out.WriteString(before + strings.ReplaceAll(text(inner), "!", `\!`) + after)
	}
	end := 0
	for _, at := range spanOrLink.FindAllStringSubmatchIndex(plain, -1) {
		if between(plain[end:at[0]]); at[2] >= 0 {
			out.WriteString(code(plain[at[2]:at[3]]))
		} else {
			out.WriteString(prose.Link(plain[at[4]:at[5]], plain[at[6]:at[7]]))
		}
		end = at[1]
	}
	between(plain[end:])
	return out.String()
}

func code(plain string) string {
	if strings.Contains(plain, "{{") || strings.Contains(plain, "{%") {
		return "<code>" + text(plain) + "</code>"
	}
	return prose.Code(plain)
}

// cell keeps the paragraphs of a description apart within a table, and the lines and indentation of an example.
func cell(plain string) string {
	var paragraphs []string
	for paragraph := range strings.SplitSeq(strings.TrimSpace(plain), "\n\n") {
		if !strings.Contains(paragraph, "\n ") && !strings.Contains(paragraph, "\n-") {
			paragraphs = append(paragraphs, richText(paragraph))
			continue
		}
		var lines []string
		for line := range strings.Lines(paragraph) {
			lines = append(lines, strings.Repeat("&nbsp;", len(line)-len(strings.TrimLeft(line, " ")))+richText(line))
		}
		paragraphs = append(paragraphs, strings.Join(lines, "<br>"))
	}
	return strings.Join(paragraphs, "<br><br>")
}
