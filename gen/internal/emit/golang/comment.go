package golang

import (
	"bytes"
	"fmt"
	"go/doc/comment"
	"slices"
	"strings"
	"unicode"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/prose"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// harmless keeps a description from being more than text: no character that Go refuses or that reorders source,
// and no line that reads as a build constraint.
func harmless(text string) string {
	if !isPlain(text) {
		text = withoutControls(text)
	}
	return strings.ReplaceAll(text, "+build", "+ build")
}

func isPlain(text string) bool {
	for i := range len(text) {
		if c := text[i]; c >= unicode.MaxASCII || c < ' ' && c != '\n' {
			return false
		}
	}
	return true
}

func withoutControls(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= ' ' && r < unicode.MaxASCII || r == '\n' || r == '\t':
			return r
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, text)
}

// writeComment puts a space after the slashes, so that no line is a directive.
func writeComment(to *bytes.Buffer, indent, text string) {
	for line := range strings.Lines(strings.TrimSpace(harmless(text))) {
		to.WriteString(indent)
		to.WriteString("//")
		if line = strings.TrimRight(line, " \t\n"); line != "" && (line[0] != '\t' || indent != "") {
			to.WriteByte(' ')
		}
		to.WriteString(line)
		to.WriteByte('\n')
	}
}

// writeTopLevelComment writes the comment of a declaration, which gofmt lays out by rules of its own.
func writeTopLevelComment(to *bytes.Buffer, text string) {
	// Most are one plain sentence, which gofmt leaves alone.
	if text != "" && text[0] >= 'A' && text[0] <= 'Z' && !strings.ContainsAny(text, "\n`'") {
		writeComment(to, "", text)
	} else {
		writeLaidOut(to, text)
	}
}

func writeLaidOut(to *bytes.Buffer, text string) {
	// An indented line would start a list or a code block, and those do not always survive a second layout.
	var flat strings.Builder
	for line := range strings.Lines(strings.TrimSpace(harmless(text))) {
		flat.WriteString(strings.TrimLeft(line, " \t"))
	}
	writeComment(to, "", string(new(comment.Printer).Comment(new(comment.Parser).Parse(flat.String()))))
}

func (f *file) doc(text string) { writeTopLevelComment(f.body, text) }

// fieldDoc documents a field. Twins are that field at each path that shares its type.
func fieldDoc(field *model.Field, twins []model.Path) string {
	leaf := field.Type.Leaf()
	var allowed []string
	for _, member := range leaf.Enum {
		allowed = append(allowed, string(member))
	}
	var facts []string
	if len(allowed) > 0 {
		facts = append(facts, fmt.Sprintf("One of %s: see [%s].", strings.Join(allowed, ", "), leaf.Name))
	}
	if len(leaf.Accepts) > 0 {
		facts = append(facts, "Takes any of: "+leaf.Accepted(", ")+".")
	}
	facts = append(facts, prose.Variants(twins, func(f *model.Field) string {
		if f.Default == "" {
			return ""
		}
		return "Default: " + abridged(string(f.Default))
	}, true)...)
	text := prose.Paragraphs(append(prose.Variants(twins, func(f *model.Field) string { return f.Description }, false), strings.Join(facts, "\n"))...)
	return withDeprecation(text, deprecated(twins))
}

// deprecated reports whether a field is deprecated wherever its type is used.
func deprecated(twins []model.Path) bool {
	return !slices.ContainsFunc(twins, func(p model.Path) bool { return !p.Field.Deprecated })
}

// withDeprecation makes sure that a paragraph starts as Go's tools expect.
func withDeprecation(text string, deprecated bool) string {
	if !deprecated || strings.Contains("\n\n"+text, "\n\nDeprecated: ") {
		return text
	}
	return prose.Paragraphs(text, "Deprecated: the schema marks this as deprecated.")
}

func abridged(text string) string {
	const limit = 200
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "..."
}

// firstSentence is all that a getter repeats of its field's description.
func firstSentence(description string) string {
	description, _, _ = strings.Cut(description, "\n\n")
	description = strings.ReplaceAll(description, "\n", " ")
	if sentence, _, found := strings.Cut(description, ". "); found && !strings.HasSuffix(sentence, "e.g") && !strings.HasSuffix(sentence, "i.e") {
		return sentence + "."
	}
	return abridged(description)
}
