package comments

import (
	"regexp"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// schemaFence opens and closes a block of JSON Schema keywords.
const schemaFence = "@schema"

type pathNote struct {
	path string
	line int
	note Note
}

var (
	// "-- (int) Text", of helm-docs.
	helmDocs = regexp.MustCompile(`^--(?: +|$)(?:\(([\w/ |,\[\]]+)\) *)?(.*)`)
	// "a.b -- (int) Text", of older helm-docs, and "@param a.b [array] Text", of Bitnami's readme generator.
	byPath = regexp.MustCompile(`^(?:([a-z][\w.-]*) -- (?:\(([\w/]+)\))?|@(?:param|extra) +([\w.-]+)\S* *(?:\[([^\]]*)\])?) *(.*)`)
	// "type: [string, null]" and "item: string" among schema keywords.
	schemaType = regexp.MustCompile(`(?:^|[;\s])(type|item): *(\[[^\]]*\]|[\w"', ]+)`)
	// directive matches the lines that speak to tools.
	directive = regexp.MustCompile(`^(\+docs:|@(section|skip|ignored?|raw|notationType|descriptionStart|descriptionEnd)\b|(yamllint|renovate|yaml-language-server)\b)`)
	word      = regexp.MustCompile(`\[\]\w+|\w+`)
)

func startsDescription(text string) bool {
	return helmDocs.MatchString(text) || byPath.MatchString(text) || text == schemaFence
}

// note reads the comment above a key. It also reports whether an annotation declares that key.
func (r *reader) note(lines []line) (note Note, declared bool) {
	var prose []string
	var inSchema bool
	for _, l := range lines {
		text := l.text
		if text == schemaFence {
			inSchema = !inSchema
		} else if keywords, found := strings.CutPrefix(text, schemaFence+" "); found || inSchema {
			note.readSchema(keywords, l.indent)
		} else if names, found := strings.CutPrefix(text, "+docs:type="); found {
			note.Kinds = append(note.Kinds, kinds(names)...)
		} else if shown, found := strings.CutPrefix(text, "@default --"); found {
			prose = append(prose, "Defaults to:"+shown)
		} else if m := helmDocs.FindStringSubmatch(text); m != nil {
			note.Kinds = append(note.Kinds, kinds(m[1])...)
			if len(kinds(m[1])) == 0 {
				m[2] = strings.TrimSpace(text[len("--"):])
			}
			prose = []string{m[2]}
		} else if m := byPath.FindStringSubmatch(text); m != nil {
			r.pathNotes = append(r.pathNotes, pathNote{m[1] + m[3], l.number, Note{Description: m[5], Kinds: kinds(m[2] + m[4])}})
		} else if directive.MatchString(text) {
			declared = declared || text == "+docs:property"
		} else if strings.Trim(text, "-=*_#~ ") == "" {
			prose = append(prose, "")
		} else {
			prose = append(prose, strings.Repeat(" ", l.indent)+text)
		}
	}
	prose = slices.CompactFunc(prose, func(a, b string) bool { return a == "" && b == "" })
	note.Description = strings.TrimSpace(strings.Join(prose, "\n"))
	return note, declared
}

func (n *Note) readSchema(keywords string, indent int) {
	if indent > 0 { // a keyword of a nested schema
		return
	}
	for _, m := range schemaType.FindAllStringSubmatch(keywords, -1) {
		if m[1] == "type" {
			n.Kinds = append(n.Kinds, kinds(m[2])...)
		} else {
			n.ItemKinds = append(n.ItemKinds, kinds(m[2])...)
		}
	}
}

// kinds reads a list of type names, such as "string/int". What follows "default" is a value, not a type.
func kinds(names string) []model.Kind {
	names, _, _ = strings.Cut(strings.ToLower(names), "default")
	var found []model.Kind
	for _, name := range word.FindAllString(names, -1) {
		switch name {
		case "string", "str", "duration":
			found = append(found, model.String)
		case "int", "integer", "int32", "int64":
			found = append(found, model.Int)
		case "float", "number", "float64":
			found = append(found, model.Number)
		case "bool", "boolean":
			found = append(found, model.Bool)
		case "list", "array", "[]string", "[]object":
			found = append(found, model.List)
		case "object", "map", "dict":
			found = append(found, model.Map)
		}
	}
	return found
}
