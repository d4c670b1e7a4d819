package pschema

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/crd2sdk/crd2sdk/gen/core"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

const deprecation = "See the description."

// State lists the fields that a resource reads back, less apiVersion and kind.
func State(r *model.Resource) []*model.Field {
	metadata := &model.Field{Name: "metadata", Type: core.Metadata(), Description: "Standard object metadata."}
	return append([]*model.Field{metadata}, r.Type.Fields...)
}

// Arguments lists the fields that a program sets on a resource. The operator writes the status.
func Arguments(r *model.Resource) []*model.Field {
	return slices.DeleteFunc(State(r), func(f *model.Field) bool { return f.Name == "status" && !f.Required })
}

// ComponentArguments lists the fields that a program sets on a chart's component.
func ComponentArguments(chart *model.Chart) []*model.Field {
	return append(slices.Clone(chart.Values.Fields), chart.HelmOptions)
}

// Describe returns a field's documentation.
func Describe(f *model.Field) string {
	if f.Default == "" {
		return plainText(f.Description)
	}
	return plainText(paragraphs(f.Description, "Default: `"+string(f.Default)+"`."))
}

// plainText keeps text from being read as one of Pulumi's shortcodes, or ending a line in only some languages.
func plainText(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, strings.ReplaceAll(text, "{{%", "{{ %"))
}

func paragraphs(texts ...string) string {
	for i, text := range texts {
		texts[i] = strings.TrimSpace(text)
	}
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}

// bindable says whether Pulumi's binder takes name for a property.
func bindable(name string) bool {
	return name != "pulumi" && schema.ReducePropertyName(name) != "" &&
		!strings.ContainsFunc(name, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) })
}

// portableFields splits off the fields that some language cannot have: those that the binder refuses, and all but
// one of those that differ only in case and punctuation, which would be one argument twice in Python.
func portableFields(fields []*model.Field) (kept []*model.Field, lost []string) {
	rank := func(f *model.Field) int {
		switch {
		case f.Required:
			return 2
		case f.Deprecated:
			return 0
		}
		return 1
	}
	best := map[string]*model.Field{}
	for _, f := range fields {
		reduced := schema.ReducePropertyName(f.Name)
		if rival := best[reduced]; bindable(f.Name) && (rival == nil || rank(f) > rank(rival)) {
			best[reduced] = f
		}
	}
	for _, f := range fields {
		if best[schema.ReducePropertyName(f.Name)] == f {
			kept = append(kept, f)
		} else {
			lost = append(lost, f.Name)
		}
	}
	return kept, lost
}
