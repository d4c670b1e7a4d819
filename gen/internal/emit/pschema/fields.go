package pschema

import (
	"strings"
	"unicode"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/prose"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

const deprecation = "See the description."

// Describe returns a field's documentation.
func Describe(f *model.Field) string {
	if f.Default == "" {
		return plainText(f.Description)
	}
	return plainText(prose.Paragraphs(f.Description, "Default: `"+string(f.Default)+"`."))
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
