package values

import (
	"fmt"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// outline prints one line for each value: its type, its default, and its description unless that is made up and says nothing.
func outline(t *model.Type) string {
	var out strings.Builder
	var walk func(prefix string, t *model.Type)
	walk = func(prefix string, t *model.Type) {
		for _, f := range t.Fields {
			fmt.Fprintf(&out, "%s%s: %s", prefix, f.Name, spell(f.Type))
			if f.Default != "" {
				fmt.Fprintf(&out, " = %s", f.Default)
			}
			if f.Deprecated {
				out.WriteString(" (deprecated)")
			}
			if !strings.HasPrefix(f.Description, "The chart's `") {
				fmt.Fprintf(&out, " %q", f.Description)
			}
			out.WriteString("\n")
			if leaf := f.Type.Leaf(); leaf.Shape == nil {
				walk(prefix+f.Name+".", leaf)
			}
		}
	}
	walk("", t)
	return out.String()
}

func spell(t *model.Type) string {
	switch {
	case t.Kind == model.List:
		return "[]" + spell(t.Elem)
	case t.Kind == model.Map:
		return "map[string]" + spell(t.Elem)
	case t.Shape != nil && t.Partial:
		return "partial " + t.Shape.ID()
	case t.Shape != nil:
		return t.Shape.ID()
	case t.Recurs != nil:
		return fmt.Sprintf("the object of line %d again", t.Recurs.Pos.Line)
	case t.Open && t.Exact:
		return "exact object"
	case t.Open:
		return "open object"
	case t.Accepts != nil:
		return t.Accepted("|")
	case t.Enum != nil:
		return fmt.Sprint(t.Kind, " ", t.Enum)
	}
	return t.Kind.String()
}
