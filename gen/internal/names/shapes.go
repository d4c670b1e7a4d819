package names

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/internal/order"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// declareShapes chooses, among equal objects, the one whose name and module their shape gets. Each group declares
// its own, so that no group needs another to compile. Only reference shapes, which are small and must fit
// everywhere, are shared by all.
func (n *namer) declareShapes(scopes []*scope) {
	refs := n.newScope(&model.Module{Role: model.RefsModule, Path: refsFolder, Name: refsFolder})
	homes := map[*model.Module]*scope{refs.module: refs}
	everywhere := n.declareReferences(refs)

	type groupDeclaration struct{ group, declaration string }
	declared := map[groupDeclaration]*model.Shape{}
	for _, s := range scopes {
		homes[s.module] = s
		for _, at := range s.declarationOrder() {
			t := at.Field.Type.Leaf()
			key := groupDeclaration{s.module.Group, n.declarations[t]}
			if t.Shape = declared[key]; s.module.Role == model.VersionModule && everywhere[key.declaration] != nil {
				t.Shape = everywhere[key.declaration]
			}
			if t.Shape == nil {
				t.Shape = &model.Shape{Name: t.Name, Module: s.module, Type: t}
				declared[key], s.module.Shapes = t.Shape, append(s.module.Shapes, t.Shape)
				n.memory.remember(s.id, at.Text+" declares")
			}
			if t.Shape.Type == t {
				t.Shape.Uses = slices.Insert(t.Shape.Uses, 0, at)
			} else {
				t.Shape.Uses = append(t.Shape.Uses, at)
			}
		}
		for _, f := range s.module.Recursions {
			t := f.Type.Leaf()
			t.Shape, t.Name = t.Recurs.Shape, t.Recurs.Shape.Name
		}
	}
	for _, s := range scopes {
		for _, at := range s.module.Paths {
			if shape := at.Field.Type.Leaf().Shape; shape != nil && !shape.IsCore() {
				homes[shape.Module].addForms(shape, at.Field)
			}
		}
		for _, f := range s.module.Recursions {
			s.addForms(f.Type.Leaf().Shape, f)
		}
	}
	for _, s := range append(scopes, refs) {
		s.settle()
		slices.SortFunc(s.module.Shapes, func(a, b *model.Shape) int { return strings.Compare(a.Name, b.Name) })
	}
	if len(refs.module.Shapes) > 0 {
		n.pkg.Refs = refs.module
	}
}

// declarationOrder returns the objects that need a shape. The path that should declare one comes first: the one that
// did before, or else the one with the shortest name, which ends up in the shape's method names.
func (s *scope) declarationOrder() (objects []model.Path) {
	before := map[*model.Field]bool{}
	for _, at := range s.module.Paths {
		if t := at.Field.Type.Leaf(); t.Kind == model.Object && t.Shape == nil {
			objects, before[at.Field] = append(objects, at), s.memory.knows(s.id, at.Text+" declares")
		}
	}
	slices.SortFunc(objects, func(a, b model.Path) int {
		return cmp.Or(order.TrueFirst(before[a.Field], before[b.Field]),
			len(a.Field.Type.Leaf().Name)-len(b.Field.Type.Leaf().Name), strings.Compare(a.Text, b.Text))
	})
	return objects
}

// addForms gives a shape of this scope the Ptr, Array and Map forms that a field needs.
func (s *scope) addForms(shape *model.Shape, f *model.Field) {
	if f.Type.Elem == nil && !f.Required {
		addPtr(shape)
	}
	own := shape.Uses[0].Field.Type.Nesting()
	for _, level := range f.Type.Nesting().Levels() {
		if shape.Collection(level) != "" {
			continue
		}
		i, suffix := len(shape.Collections), level.Suffix()
		shape.Collections = append(shape.Collections, model.Collection{Nesting: level, Name: shape.Name + suffix})
		// The declaring path has claimed its own forms.
		if claimed := len(level) <= len(own) && slices.Equal(level, own[:len(level)]); !claimed || s.module.Role == model.RefsModule {
			s.wish(request{key: shape.Name + " " + suffix, rank: rankType, name: shape.Name + suffix, suffix: "Type", family: collectionFamily(""),
				assign: func(name string) { shape.Collections[i].Name = name }})
		}
	}
}

// addPtr also reaches the required fields: behind a pointer, their getters return pointers.
func addPtr(shape *model.Shape) {
	if shape.Ptr || shape.IsCore() {
		return
	}
	shape.Ptr = true
	for _, f := range shape.Type.Fields {
		if f.Type.Kind == model.Object {
			addPtr(f.Type.Shape)
		}
	}
}
