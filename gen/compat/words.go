package compat

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Limits on what one message quotes.
const (
	maxQuoted = 100 // characters
	maxListed = 6
)

// oneLine makes text from the input safe for a terminal and for a Markdown code span.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '`':
			return '\''
		case !unicode.IsPrint(r):
			return ' '
		}
		return r
	}, text)
}

func code(text string) string {
	if runes := []rune(text); len(runes) > maxQuoted {
		text = string(runes[:maxQuoted]) + "..."
	} else if text == "" {
		text = `""`
	}
	return "`" + oneLine(text) + "`"
}

func codes[T ~string](texts []T) string {
	var quoted []string
	for _, text := range texts[:min(len(texts), maxListed)] {
		quoted = append(quoted, code(string(text)))
	}
	if len(texts) > maxListed {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(texts)-maxListed)
	}
	return strings.Join(quoted, ", ")
}

// step is what a field adds to a path.
func step(name string) string {
	if name == "" || strings.ContainsAny(name, `./[]" `) || oneLine(name) != name {
		return "[" + strconv.Quote(name) + "]"
	}
	return "." + name
}

func literal(value model.Literal) string {
	if value == "" {
		return "none"
	}
	return code(string(value))
}

func goType(shape *model.Shape) string { return code(strings.TrimPrefix(shape.ID(), ".")) }

// spell names a type in words.
func spell(t *model.Type) string {
	switch {
	case t.Elem != nil:
		return t.Kind.String() + " of " + spell(t.Elem)
	case t.Shape.IsCore():
		return t.Shape.ID()
	case len(t.Accepts) == 0:
		return t.Kind.String()
	}
	return t.Accepted(" or ")
}
