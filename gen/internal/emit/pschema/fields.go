package pschema

import (
	"slices"
	"strings"
	"unicode"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/prose"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

const deprecation = "See the description."

// Describe returns a field's documentation.
func Describe(f *model.Field) string { return describeTwins([]model.Path{{Field: f}}) }

// describeShared documents a field of a shape. Where its paths differ, each text says at which it holds.
func describeShared(f *model.Field, owner *model.Shape) string {
	if len(owner.Uses) < 2 {
		return Describe(f)
	}
	twins := make([]model.Path, len(owner.Uses))
	for i, use := range owner.Uses {
		twins[i] = model.Path{Text: use.Text, Field: use.Field.Type.Leaf().Field(f.Name)}
	}
	return describeTwins(twins)
}

func describeTwins(twins []model.Path) string {
	descriptions := prose.Variants(twins, func(f *model.Field) string { return f.Description }, false)
	defaults := prose.Variants(twins, func(f *model.Field) string {
		if f.Default == "" {
			return ""
		}
		return "Default: `" + string(f.Default) + "`."
	}, true)
	for i, description := range descriptions {
		descriptions[i] = prose.FenceExamples(description)
	}
	return PlainText(prose.Paragraphs(append(descriptions, defaults...)...))
}

// PlainText keeps text from being read as one of Pulumi's shortcodes, or ending a line in only some languages.
func PlainText(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, strings.ReplaceAll(text, "{{%", "{{ %"))
}

// ShapeOf returns the declaration of the object that a field holds. Each chart value has one of its own, so that its
// documentation is its own: equal values, such as {enabled: bool}, seldom mean the same.
func ShapeOf(f *model.Field) *model.Shape {
	leaf := f.Type.Leaf()
	if leaf.Shape == nil || leaf.Shape.Module.Role != model.RootModule {
		return leaf.Shape
	}
	return &model.Shape{Name: leaf.Name, Module: leaf.Shape.Module, Type: leaf, Uses: []model.Path{{Field: f}}}
}

// TakesOthers reports whether a shape takes keys that it does not declare, at any of its paths.
func TakesOthers(shape *model.Shape) bool {
	return slices.ContainsFunc(shape.Uses, func(use model.Path) bool { return use.Field.Type.Leaf().TakesOthers() })
}

// Demands reports whether a value of t must have some field, at any depth.
func Demands(t *model.Type) bool {
	return slices.ContainsFunc(t.Leaf().Fields, func(f *model.Field) bool { return f.Required || Demands(f.Type) })
}
