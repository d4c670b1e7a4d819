package golang

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

const otherFieldsDoc = "OtherFields holds the keys that this type does not declare."

func (f *file) declarations(shapes []*model.Shape, paths []pathNames) {
	for _, shape := range shapes {
		f.shape(shape)
	}
	f.pathNames(paths)
}

// shape writes an object type and its family.
func (f *file) shape(shape *model.Shape) {
	name := shape.Name
	var plain, args []row
	getters := make([]getter, len(shape.Type.Fields))
	for i, field := range shape.Type.Fields {
		twins := make([]model.Path, len(shape.Uses))
		for j, use := range shape.Uses {
			object, _ := use.Field.Type.Leaf()
			twins[j] = model.Path{Text: use.Text, Field: object.Fields[i]}
		}
		doc := fieldDoc(field, twins)
		plain = append(plain, row{doc, []string{field.GoName, f.plain(field.Type, !field.Required), tag(field.Name, false)}})
		args = append(args, f.argument(field, doc))
		getters[i] = newGetter(field, twins)
	}
	if shape.Type.Open {
		plain = append(plain, row{otherFieldsDoc, []string{"OtherFields", "map[string]any"}})
		args = append(args, row{otherFieldsDoc, []string{"OtherFields", f.from(pulumiPath, "MapInput")}})
		getters = append(getters, getter{field: &model.Field{GoName: "OtherFields", Type: model.FreeForm(shape.Type.Pos)}})
	}

	// A struct that could be compared would lose that with its first list or map, which would make an addition breaking.
	plain = append(plain, row{"Not comparable.", []string{"_", "[0]func()"}})

	f.structType(shapeDoc(shape), name, plain)
	f.structType(name+"Args builds a ["+name+"] from inputs.", name+"Args", args)
	f.stamp(objectStencil, name)
	f.families = append(f.families, family{name, name + "Args{}"})
	for _, g := range getters {
		f.getter(name, g, !g.field.Required)
	}
	if shape.Ptr {
		f.stamp(ptrStencil, name)
		f.families = append(f.families, family{name + "Ptr", name + "Args{}"})
		for _, g := range getters {
			f.getter(name+"Ptr", g, true)
		}
	}
	for _, nesting := range slices.Sorted(maps.Keys(shape.Collections)) {
		f.collection(nested(&model.Type{Kind: model.Object, Shape: shape}, nesting))
	}
}

func (f *file) argument(field *model.Field, doc string) row {
	return row{doc, []string{field.GoName, f.input(field.Type, !field.Required), tag(field.Name, field.Required)}}
}

func shapeDoc(shape *model.Shape) string {
	first := shape.Uses[0]
	where := fmt.Sprintf("%s is the type of %s.", shape.Name, first.Text)
	if len(shape.Uses) > 1 {
		where = fmt.Sprintf("%s is the type of %s, and of %d more with the same fields.", shape.Name, first.Text, len(shape.Uses)-1)
	}
	if first.Field.Deprecated {
		// The field is deprecated, not the type, which others may share.
		return where
	}
	return paragraphs(where, firstSentence(first.Field.Description))
}

// getter is a method that returns one field of an output.
type getter struct {
	field *model.Field
	// comment is laid out once, for the plain and the pointer output.
	comment []byte
}

func newGetter(field *model.Field, twins []model.Path) getter {
	summary := ""
	if descriptions := variants(twins, func(f *model.Field) string { return f.Description }, false); len(descriptions) == 1 {
		summary = firstSentence(descriptions[0])
	}
	var comment bytes.Buffer
	writeTopLevelComment(&comment, withDeprecation(summary, deprecated(twins)))
	return getter{field, comment.Bytes()}
}

func (f *file) getter(family string, g getter, optional bool) {
	f.body.Write(g.comment)
	f.stamp(getterStencil, family, g.field.GoName, f.output(g.field.Type, optional))
}

// nested wraps t in lists and maps.
func nested(t *model.Type, nesting string) *model.Type {
	for _, inner := range model.Nestings(nesting) {
		if t = (&model.Type{Kind: model.Map, Elem: t}); strings.HasSuffix(inner, "Array") {
			t.Kind = model.List
		}
	}
	return t
}

func (f *file) collection(t *model.Type) {
	f.collectionOf(t.Kind, f.form(t, false), f.plain(t, false), f.input(t.Elem, false), f.output(t.Elem, false))
}

func (f *file) collectionOf(kind model.Kind, name, plain, itemInput, itemOutput string) {
	s := mapStencil
	if kind == model.List {
		s = arrayStencil
	}
	f.stamp(s, name, plain, itemInput, itemOutput)
	f.families = append(f.families, family{name, name + "(nil)"})
}

// plainCollections declares the collections of scalars that are nested deeper than Pulumi's own, for the fields of
// the module's shapes and of roots.
func (f *file) plainCollections(m *model.Module, roots []*model.Type) {
	for _, shape := range m.Shapes {
		roots = append(roots, shape.Type)
	}
	needed := map[string]*model.Type{}
	for _, object := range roots {
		for _, field := range object.Fields {
			leaf, _ := field.Type.Leaf()
			for t := field.Type; t != leaf && leaf.Kind != model.Object; t = t.Elem {
				if home, name := Form(t, m); home != nil {
					needed[name] = t
				}
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(needed)) {
		f.collection(needed[name])
	}
}
