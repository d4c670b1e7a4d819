package comments

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// line is one line of a comment.
type line struct {
	number int
	// column is that of the #, and indent counts the spaces after it, less the customary one.
	column, indent int
	text           string
}

func newLine(number int, raw string) line {
	body := strings.TrimLeft(strings.TrimSpace(raw), "#")
	return line{number, indentOf(raw), max(indentOf(body)-1, 0), strings.TrimSpace(body)}
}

// depth is where the text would stand if it were not commented out.
func (l line) depth() int { return l.column + l.indent }

// snippet is YAML inside a comment: one key with its value, or a list.
type snippet struct {
	start, end int // in the block
	entry      *Entry
}

var (
	snippetStart = regexp.MustCompile(`^(- +\S|"?[a-z_][\w./-]*"?:( |$))`)
	// proseLabel matches the labels that start a remark, not a key.
	proseLabel    = regexp.MustCompile(`^(refs?|references?|see|docs?|notes?|examples?|e\.?g\.?|i\.e\.|default|todo|source|info|warning):`)
	inlineExample = regexp.MustCompile("`(([\\w-]+): [^`\n]+)`")
	// leadIn matches a line that announces an example.
	leadIn = regexp.MustCompile(`(?i):$|\bexamples?\b|\be\.g\b`)
)

// readBlock divides a run of comment lines among the key before it, the key right after it (if any), and the
// commented-out keys inside it. A commented-out key that could belong to several mappings is given to each. That is
// safe, because it counts only where a template or the schema knows it too.
func (r *reader) readBlock(block []line, before, after *key) {
	// The block's first lines continue the key before, until the next description starts.
	own := 0
	if block[0].number == before.entry.Line+1 && isEmpty(before.entry.Node) {
		own = continuation(block, after)
	}
	described := 0
	for _, s := range r.snippets(block) {
		first := block[s.start]
		lead := block[described:s.start]
		announced := len(lead) > 0 && leadIn.MatchString(lead[len(lead)-1].text) || first.indent > 0
		switch {
		case s.start < own, after == nil && first.depth() > before.column && isEmpty(before.entry.Node):
			before.entry.addExample(s.entry)
		case after != nil && isEmpty(after.entry.Node):
			after.entry.addExample(s.entry)
		}
		if s.entry.Name == "" {
			continue
		}
		before.enclosing(first.column).addExample(s.entry)
		if deeper := before.enclosing(first.depth()); deeper != before.enclosing(first.column) {
			deeper.addExample(s.entry)
		}
		s.entry.Among = cmp.Or(before.levelWith(first.depth()), after.levelWith(first.depth()))
		annotated := len(lead) > 0 && strings.HasPrefix(lead[len(lead)-1].text, "+docs:")
		illustrates := after != nil && (after.entry.Name == s.entry.Name || s.end == len(block) && isEmpty(after.entry.Node))
		if annotated || !announced && !illustrates || s.start < own {
			s.entry.Note, s.entry.Declared = r.note(lead)
			described = s.end
		}
	}
	if after == nil {
		r.note(block[described:]) // for the notes that name their own path
		return
	}
	after.entry.Note, _ = r.note(block[max(own, described):])
	for _, m := range inlineExample.FindAllStringSubmatch(after.entry.Description, -1) {
		if m[2] != after.entry.Name || r.nesting >= maxNesting {
			continue
		}
		if example := r.parseSnippet([]line{{number: after.entry.Line, text: m[1]}}); example != nil {
			after.parent.entry.addExample(example)
		}
	}
}

// continuation returns how many lines of a block belong to the empty value on the line above it.
func continuation(block []line, after *key) int {
	if after == nil {
		return len(block)
	}
	if i := slices.IndexFunc(block, func(l line) bool { return startsDescription(l.text) }); i >= 0 {
		return i
	}
	end := slices.IndexFunc(block, func(l line) bool {
		return l.depth() <= after.column && (!snippetStart.MatchString(l.text) || proseLabel.MatchString(l.text))
	})
	if end < 0 {
		return len(block)
	}
	return end
}

// enclosing returns the mapping that a key at column would belong to, if it followed k.
func (k *key) enclosing(column int) *Entry {
	for k.parent != nil && k.column >= column {
		k = k.parent
	}
	return k.entry
}

// levelWith returns the mapping whose keys stand at column, if k or a key above it is one of them.
func (k *key) levelWith(column int) *Entry {
	for ; k != nil && k.parent != nil; k = k.parent {
		if k.column == column {
			return k.parent.entry
		}
	}
	return nil
}

func (e *Entry) addExample(example *Entry) {
	if example.Name == "" {
		e.Items = append(e.Items, example.Items...)
	} else if !slices.Contains(e.Fields[max(len(e.Fields)-1, 0):], example) {
		e.Fields = append(e.Fields, example)
	}
}

func (r *reader) snippets(block []line) []snippet {
	var found []snippet
	inSchema := false
	for i := 0; i < len(block) && r.nesting < maxNesting; i++ {
		if block[i].text == schemaFence {
			inSchema = !inSchema
		}
		if inSchema || !snippetStart.MatchString(block[i].text) || proseLabel.MatchString(block[i].text) {
			continue
		}
		end := snippetEnd(block, i)
		if entry := r.parseSnippet(block[i:end]); entry != nil {
			found = append(found, snippet{i, end, entry})
		}
		i = end - 1
	}
	return found
}

func snippetEnd(block []line, start int) int {
	first := block[start]
	takesItems := strings.HasPrefix(first.text, "- ") || strings.HasSuffix(first.text, ":")
	end := start + 1
	for ; end < len(block); end++ {
		l := block[end]
		if l.depth() <= first.depth() && (!takesItems || l.depth() != first.depth() || !strings.HasPrefix(l.text, "- ")) {
			break
		}
	}
	return end
}

func (r *reader) parseSnippet(lines []line) *Entry {
	var text strings.Builder
	for _, l := range lines {
		text.WriteString(strings.Repeat(" ", l.depth()-lines[0].depth()) + l.text + "\n")
	}
	var ignored diag.List // a comment that is not YAML is prose
	roots := yamldoc.Parse("", []byte(text.String()), &ignored)
	if len(roots) != 1 {
		return nil
	}
	entry := read(text.String(), roots[0], r.nesting+1)
	if roots[0].Kind == yaml.MappingNode && len(roots[0].Content) == 2 {
		entry = entry.Fields[0]
	} else if len(entry.Items) == 0 || slices.ContainsFunc(entry.Items, isProse) {
		return nil
	}
	if isProse(entry) {
		return nil
	}
	entry.markExample(lines[0].number-1, map[*Entry]bool{})
	return entry
}

// isProse recognises a sentence that happens to parse, such as "- all: every resource is processed".
func isProse(e *Entry) bool {
	if e.Name == "" && len(e.Fields) == 1 {
		e = e.Fields[0]
	}
	return e.Node != nil && e.Node.Kind == yaml.ScalarNode && e.Node.Style == 0 && strings.Count(e.Node.Value, " ") >= 2
}

func (e *Entry) markExample(lineOffset int, done map[*Entry]bool) {
	if done[e] {
		return
	}
	done[e], e.Example = true, true
	e.Line += lineOffset
	for _, child := range slices.Concat(e.Fields, e.Items) {
		child.markExample(lineOffset, done)
	}
}
