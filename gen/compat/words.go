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

// literals quotes two values that differ. Long ones are cut around their first difference, so that it shows.
func literals(before, after model.Literal) (old, now string) {
	// A backtick can only be in a string, where this escape stands for it.
	a, b := []rune(strings.ReplaceAll(string(before), "`", `\u0060`)), []rune(strings.ReplaceAll(string(after), "`", `\u0060`))
	common := 0
	for common < min(len(a), len(b)) && a[common] == b[common] {
		common++
	}
	quote := func(text []rune) string {
		switch {
		case len(text) == 0:
			return "none"
		case common > maxQuoted/2 && max(len(a), len(b)) > maxQuoted:
			return code("..." + string(text[common-maxQuoted/4:]))
		}
		return code(string(text))
	}
	return quote(a), quote(b)
}

func shapeName(id string) string { return code(strings.TrimPrefix(id, ".")) }

// declaredName returns the name by which programs know an object's type.
func declaredName(t *typeAPI) string {
	if t.Core {
		return shapeName(t.Shape)
	}
	return code(t.Name)
}

// spell names a type in words.
func spell(t *typeAPI) string {
	switch {
	case t.Elem != nil:
		return t.Kind.String() + " of " + spell(t.Elem)
	case t.Core:
		return t.Shape
	case len(t.Accepts) == 0:
		return t.Kind.String()
	}
	return (&model.Type{Accepts: t.Accepts}).Accepted(" or ")
}
