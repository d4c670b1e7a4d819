package golang

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/prose"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

const otherFieldsDoc = "OtherFields holds the keys that this type does not declare."

func (f *file) declarations(shapes []*model.Shape, paths []pathNames) {
	for _, shape := range shapes {
		f.shape(shape)
	}
	for _, p := range paths {
		f.pathNames(p)
	}
}

// shape writes an object type and its family.
func (f *file) shape(shape *model.Shape) {
	name := shape.Name
	var plain, args []row
	getters := make([]getter, len(shape.Type.Fields))
	for i, field := range shape.Type.Fields {
		twins := make([]model.Path, len(shape.Uses))
		for j, use := range shape.Uses {
			object := use.Field.Type.Leaf()
			twins[j] = model.Path{Text: use.Text, Field: object.Fields[i]}
		}
		doc := fieldDoc(field, twins)
		plain = append(plain, row{doc, []string{field.GoName, f.plain(field.Type, !field.Required), tag(field.Name, false)}})
		args = append(args, f.argument(field, doc))
		getters[i] = newGetter(field, twins)
	}
	if shape.Type.Open {
		plain = append(plain, row{otherFieldsDoc, []string{"OtherFields", "map[string]any"}})
		args = append(args, row{otherFieldsDoc, []string{"OtherFields", f.from(PulumiImport, "MapInput")}})
		getters = append(getters, getter{field: &model.Field{GoName: "OtherFields", Type: model.FreeForm(shape.Type.Pos)}})
	}

	// A struct that could be compared would lose that with its first list or map, which would make an addition breaking.
	plain = append(plain, row{"Not comparable.", []string{"_", "[0]func()"}})

	f.structType(shapeDoc(shape), name, plain)
	f.structType(name+"Args is ["+name+"] with an input for each field.", name+"Args", args)
	objectStencil.stamp(f, named{name})
	f.families = append(f.families, family{name, name + "Args{}"})
	for _, g := range getters {
		f.getter(name, g, !g.field.Required)
	}
	if shape.Ptr {
		ptrStencil.stamp(f, named{name})
		f.families = append(f.families, family{name + "Ptr", name + "Args{}"})
		for _, g := range getters {
			f.getter(name+"Ptr", g, true)
		}
	}
	for _, c := range shape.Collections {
		f.collection(c.Nesting.Around(&model.Type{Kind: model.Object, Shape: shape}))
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
	return prose.Paragraphs(where, firstSentence(first.Field.Description))
}

// getter is a method that returns one field of an output.
type getter struct {
	field *model.Field
	// comment is laid out once, for the plain and the pointer output.
	comment []byte
}

func newGetter(field *model.Field, twins []model.Path) getter {
	summary := ""
	if descriptions := prose.Variants(twins, func(f *model.Field) string { return f.Description }, false); len(descriptions) == 1 {
		summary = firstSentence(descriptions[0])
	}
	var comment bytes.Buffer
	writeTopLevelComment(&comment, withDeprecation(summary, deprecated(twins)))
	return getter{field, comment.Bytes()}
}

func (f *file) getter(family string, g getter, optional bool) {
	f.body.Write(g.comment)
	getterStencil.stamp(f, getterBlanks{Family: family, Field: g.field.GoName, FieldOutput: f.output(g.field.Type, optional)})
}

func (f *file) collection(t *model.Type) {
	f.collectionOf(t.Kind, collectionBlanks{
		Name: f.form(t, false), Plain: f.plain(t, false), ItemInput: f.input(t.Elem, false), ItemOutput: f.output(t.Elem, false),
	})
}

func (f *file) collectionOf(kind model.Kind, c collectionBlanks) {
	s := mapStencil
	if kind == model.List {
		s = arrayStencil
	}
	s.stamp(f, c)
	f.families = append(f.families, family{c.Name, c.Name + "(nil)"})
}

// deepCollections returns the collections of scalars that a module must declare, because they are nested deeper than
// Pulumi's own. roots are its objects that have no shape.
func deepCollections(m *model.Module, roots []*model.Type) (types []*model.Type) {
	for _, shape := range m.Shapes {
		roots = append(roots, shape.Type)
	}
	needed := map[string]*model.Type{}
	for _, object := range roots {
		for _, field := range object.Fields {
			leaf := field.Type.Leaf()
			for t := field.Type; t != leaf && leaf.Kind != model.Object; t = t.Elem {
				if home, name := Form(t, m); home != nil {
					needed[name] = t
				}
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(needed)) {
		types = append(types, needed[name])
	}
	return types
}
