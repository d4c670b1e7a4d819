package docs

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// fields writes the table of an object, and then a section for each object below it. Kubernetes' own types are only named.
func (p *page) fields(path string, object *model.Type) {
	if len(object.Fields) > 0 {
		p.startTable("Field", "Type", "Description")
	}
	for _, f := range object.Fields {
		p.row(fieldCell(f), typeCell(f.Type), descriptionCell(f))
	}
	if object.TakesOthers() {
		p.paragraph("It takes other keys too.")
	} else if len(object.Fields) == 0 {
		p.paragraph("It has no fields.")
	}
	for _, f := range object.Fields {
		t := f.Type.Leaf()
		if t.Kind != model.Object || t.Shape.IsCore() || t.Recurs != nil || p.sections[t.Name] {
			continue
		}
		p.sections[t.Name] = true
		below := strings.TrimPrefix(model.JoinPath(path, f.Name), ".")
		p.paragraph(`<a id="` + t.Name + `"></a>`)
		p.heading(3, below)
		p.paragraph("Type " + code(t.Name) + ".")
		p.fields(below, t)
	}
}

func fieldCell(f *model.Field) string {
	lines := []string{code(f.Name)}
	if first := min(1, len(f.Name)); f.GoName != strings.ToUpper(f.Name[:first])+f.Name[first:] {
		lines = append(lines, "Go: "+code(f.GoName))
	}
	if f.Renamed != "" {
		lines = append(lines, "Python: from "+code(f.Renamed))
	}
	if f.Required {
		lines = append(lines, "**required**")
	}
	return strings.Join(lines, "<br>")
}

func typeCell(t *model.Type) string {
	switch {
	case t.Elem != nil:
		return t.Kind.String() + " of " + typeCell(t.Elem)
	case t.Shape.IsCore():
		return code(t.Shape.ID())
	case t.Recurs != nil:
		return "[object](#" + t.Recurs.Name + ")"
	case t.Kind == model.Object:
		return "[object](#" + t.Name + ")"
	case len(t.Accepts) > 0:
		return t.Accepted(" or ")
	}
	return t.Kind.String()
}

func descriptionCell(f *model.Field) string {
	parts := []string{deprecation(f.Deprecated) + cell(f.Description)}
	var members []string
	for _, member := range f.Type.Leaf().Enum {
		members = append(members, code(string(member)))
	}
	if len(members) > 0 {
		parts = append(parts, "One of "+strings.Join(members, ", ")+".")
	}
	if f.Default != "" {
		parts = append(parts, "Default: "+code(string(f.Default)))
	}
	parts = append(parts, limits(f.Type)...)
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "<br><br>")
}

func limits(t *model.Type) (sentences []string) {
	if t.Rules == nil {
		return nil
	}
	measure := " length"
	if t.Kind == model.Int || t.Kind == model.Number || t.Kind == model.Any {
		measure = ""
	}
	bound := func(name string, limit *float64, exclusive bool) {
		if limit != nil {
			sentences = append(sentences, name+measure+": "+strconv.FormatFloat(*limit, 'f', -1, 64)+map[bool]string{true: ", exclusive"}[exclusive])
		}
	}
	bound("Minimum", t.Rules.Min, t.Rules.ExclusiveMin)
	bound("Maximum", t.Rules.Max, t.Rules.ExclusiveMax)
	if t.Rules.Pattern != "" {
		sentences = append(sentences, "Pattern: "+code(t.Rules.Pattern))
	}
	return sentences
}
