// Package comments reads the comments of a values.yaml: descriptions, type annotations, examples and keys that are
// commented out. It works on lines, because a YAML parser attaches comments to whichever node is nearest, and
// charts place them by conventions of their own. Start at [Read].
package comments

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// Entry is one value as a values.yaml shows it.
type Entry struct {
	Name string
	Line int
	// Node is the value. It is nil for an entry that only comments speak of.
	Node *yaml.Node
	// Example marks a value that stands in a comment, and so is no default.
	Example bool
	// Declared marks a commented-out key that an annotation says is a value of the chart.
	Declared bool
	// Among is the mapping with whose keys a commented-out key is aligned, if any.
	Among *Entry
	Note
	// Fields are the keys of a mapping, then those that comments may mean for it. A name can appear many times.
	Fields []*Entry
	// Items are those of a list, then those of examples.
	Items []*Entry
}

// Note is what a comment says of a value.
type Note struct {
	Description string
	// Kinds and ItemKinds come from type annotations.
	Kinds, ItemKinds []model.Kind
}

// Read returns the entries of root, which is a document that was parsed from data.
func Read(data []byte, root *yaml.Node) *Entry {
	// Lines must be counted as the YAML parser counts them.
	breaks := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")
	return read(breaks.Replace(strings.TrimPrefix(string(data), "\ufeff")), root, 0)
}

// maxNesting bounds how often comments are looked for inside YAML that is itself commented out.
const maxNesting = 2

func read(text string, root *yaml.Node, nesting int) *Entry {
	r := reader{lines: strings.Split(text, "\n"), placed: map[int]bool{}, nesting: nesting}
	r.root = r.entry("", 0, root)
	r.findKeys(r.root, &key{entry: r.root, column: -1})
	slices.SortFunc(r.keys, func(a, b *key) int { return cmp.Compare(a.entry.Line, b.entry.Line) })
	r.readComments()
	r.applyPathNotes()
	return r.root
}

// key is an entry that starts a line of the file.
type key struct {
	entry  *Entry
	column int
	parent *key
}

type reader struct {
	lines   []string
	root    *Entry
	keys    []*key
	placed  map[int]bool
	nesting int
	// pathNotes name their value by its path, wherever they stand.
	pathNotes []pathNote
}

func (r *reader) entry(name string, line int, node *yaml.Node) *Entry {
	e := &Entry{Name: name, Line: line, Node: node}
	for k, value := range yamldoc.Pairs(node) {
		e.Fields = append(e.Fields, r.entry(k.Value, k.Line, value))
	}
	for _, item := range yamldoc.Items(node) {
		e.Items = append(e.Items, r.entry("", item.Line, item))
	}
	return e
}

// findKeys finds the keys below parent that comments can belong to. Where aliases repeat a key, the first has them.
func (r *reader) findKeys(e *Entry, parent *key) {
	if e.Node == nil {
		return
	}
	r.blankScalar(e.Node, parent.column)
	for _, item := range e.Items {
		r.findKeys(item, &key{entry: item, column: max(item.Node.Column-3, parent.column), parent: parent})
	}
	for i, field := range e.Fields {
		if r.placed[field.Line] || field.Line < 1 || field.Line > len(r.lines) {
			continue
		}
		r.placed[field.Line] = true
		k := &key{entry: field, column: e.Node.Content[2*i].Column - 1, parent: parent}
		r.keys = append(r.keys, k)
		r.findKeys(field, k)
	}
}

// blankScalar hides the lines of a block scalar, in which a # starts no comment.
func (r *reader) blankScalar(node *yaml.Node, column int) {
	if node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) == 0 || r.placed[-node.Line] {
		return
	}
	r.placed[-node.Line] = true
	for i := node.Line; i < len(r.lines); i++ {
		if strings.TrimSpace(r.lines[i]) == "" {
			continue
		}
		if indentOf(r.lines[i]) <= column {
			return
		}
		r.lines[i] = "text"
	}
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// readComments hands each run of comment lines to the keys around it.
func (r *reader) readComments() {
	before := &key{entry: r.root, column: -1}
	next := 0
	for i := 0; i < len(r.lines); i++ {
		var block []line
		for ; i < len(r.lines) && strings.HasPrefix(strings.TrimSpace(r.lines[i]), "#"); i++ {
			block = append(block, newLine(i+1, r.lines[i]))
		}
		var after *key
		if next < len(r.keys) && r.keys[next].entry.Line == i+1 {
			after = r.keys[next]
			next++
		}
		if len(block) > 0 {
			r.readBlock(block, before, after)
		}
		if after != nil {
			r.readTrailing(after)
			before = after
		}
	}
}

// readTrailing reads the comment at the end of a key's line.
func (r *reader) readTrailing(k *key) {
	text := r.lines[k.entry.Line-1]
	if value := k.entry.Node.Value; strings.Contains(value, "#") {
		_, text, _ = strings.Cut(text, value)
	}
	if _, comment, found := strings.Cut(text, " #"); found && k.entry.Node.Style&yaml.FlowStyle == 0 || found && isEmpty(k.entry.Node) {
		note, _ := r.note([]line{newLine(k.entry.Line, "#"+comment)})
		k.entry.add(note)
	}
}

func (n *Note) add(other Note) {
	n.Description = cmp.Or(n.Description, other.Description)
	n.Kinds = append(n.Kinds, other.Kinds...)
	n.ItemKinds = append(n.ItemKinds, other.ItemKinds...)
}

func isEmpty(node *yaml.Node) bool {
	return yamldoc.IsNull(node) || node.Kind != yaml.ScalarNode && len(node.Content) == 0
}

// applyPathNotes puts the notes that name a path on their entries. Such a note says more than a neighbouring comment.
func (r *reader) applyPathNotes() {
	type place struct {
		parent *Entry
		name   string
	}
	indexed, fields := map[*Entry]bool{}, map[place]*Entry{}
	for _, p := range r.pathNotes {
		e := r.root
		for name := range strings.SplitSeq(p.path, ".") {
			if !indexed[e] {
				indexed[e] = true
				for _, field := range slices.Backward(e.Fields) {
					fields[place{e, field.Name}] = field
				}
			}
			if fields[place{e, name}] == nil {
				fields[place{e, name}] = &Entry{Name: name, Line: p.line, Example: true}
				e.Fields = append(e.Fields, fields[place{e, name}])
			}
			e = fields[place{e, name}]
		}
		p.note.add(e.Note)
		e.Note = p.note
	}
}
