package names

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// declareShapes declares each structure once in its group, so that no group needs another to compile.
// Only reference shapes, which are small and must fit everywhere, are shared by all.
func (n *namer) declareShapes(scopes []*scope, references []*reference) {
	refs := n.newScope(&model.Module{Path: refsFolder, Name: refsFolder}, refsFolder)
	homes := map[*model.Module]*scope{refs.module: refs}
	everywhere := n.declareReferences(refs, references)

	type groupSignature struct {
		group     string
		signature int
	}
	declared := map[groupSignature]*model.Shape{}
	for _, s := range scopes {
		homes[s.module] = s
		for _, u := range s.declarationOrder() {
			t := u.object()
			if t.Shape != nil {
				continue
			}
			key := groupSignature{s.module.Group, u.signature}
			// A newer API version with the same structure must not take a declaration from an older one.
			if shape := declared[key]; shape != nil && shape.Module != s.module && n.memory.knows(s.id, u.Text+" declares") {
				delete(declared, key)
			}
			if t.Shape = declared[key]; s.module.Group != "" && everywhere[u.signature] != nil {
				t.Shape = everywhere[u.signature]
			}
			if t.Shape == nil {
				t.Shape = &model.Shape{Name: t.Name, Module: s.module, Type: t, Collections: map[string]string{}}
				declared[key], s.module.Shapes = t.Shape, append(s.module.Shapes, t.Shape)
				n.memory.remember(s.id, u.Text+" declares")
			}
			if t.Shape.Type == t {
				t.Shape.Uses = slices.Insert(t.Shape.Uses, 0, u.Path)
			} else {
				t.Shape.Uses = append(t.Shape.Uses, u.Path)
			}
		}
	}
	for _, s := range scopes {
		for _, u := range s.uses {
			if shape := u.object().Shape; !shape.Module.Core {
				homes[shape.Module].addForms(shape, u)
			}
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

// declarationOrder puts first the path that should declare its shape: the one that did before, or else the one
// with the shortest name. Its name is in the shape's method names.
func (s *scope) declarationOrder() []*use {
	before := map[*use]bool{}
	for _, u := range s.uses {
		before[u] = s.memory.knows(s.id, u.Text+" declares")
	}
	return slices.SortedFunc(slices.Values(s.uses), func(a, b *use) int {
		return cmp.Or(trueFirst(before[a], before[b]), len(a.object().Name)-len(b.object().Name), strings.Compare(a.Text, b.Text))
	})
}

// addForms gives a shape of this scope the forms that a use needs.
func (s *scope) addForms(shape *model.Shape, u *use) {
	_, nesting := u.Field.Type.Leaf()
	if nesting == "" && !u.Field.Required {
		addPtr(shape)
	}
	_, own := shape.Uses[0].Field.Type.Leaf()
	for _, inner := range model.Nestings(nesting) {
		if shape.Collections[inner] != "" {
			continue
		}
		shape.Collections[inner] = shape.Name + inner
		// The declaring path has claimed its own forms.
		if !slices.Contains(model.Nestings(own), inner) || s.id == refsFolder {
			s.wish(request{key: shape.Name + " " + inner, rank: rankType, name: shape.Name + inner, suffix: "Type", family: collectionFamily(""),
				assign: func(name string) { shape.Collections[inner] = name }})
		}
	}
}

// addPtr also reaches the required fields: behind a pointer, their getters return pointers.
func addPtr(shape *model.Shape) {
	if shape.Ptr || shape.Module.Core {
		return
	}
	shape.Ptr = true
	for _, f := range shape.Type.Fields {
		if f.Type.Kind == model.Object {
			addPtr(f.Type.Shape)
		}
	}
}
