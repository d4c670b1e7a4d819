package names

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/internal/lower"
	"github.com/crd2sdk/crd2sdk/gen/internal/order"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// references returns the paths of the objects that point at a resource.
func (n *namer) references() (found []model.Path) {
	for _, module := range n.pkg.Modules {
		for _, at := range module.Paths {
			if len(at.Field.Type.Leaf().Targets) > 0 {
				found = append(found, at)
			}
		}
	}
	return found
}

// declareReferences declares the reference shapes that are no core types, and returns them by declaration.
func (n *namer) declareReferences(refs *scope) map[string]*model.Shape {
	key := func(at model.Path) string { return scopeID(at.Resource.Module) + " " + at.Text }
	shapes := map[string]*model.Shape{}
	for _, at := range slices.SortedStableFunc(slices.Values(n.references()), func(a, b model.Path) int {
		return cmp.Or(order.TrueFirst(n.memory.knows(refs.id, key(a)), n.memory.knows(refs.id, key(b))), len(a.Text)-len(b.Text))
	}) {
		t := at.Field.Type.Leaf()
		if t.Shape != nil || shapes[n.declarations[t]] != nil {
			continue
		}
		shape := &model.Shape{Module: refs.module, Type: t, Ptr: true}
		shapes[n.declarations[t]], refs.module.Shapes = shape, append(refs.module.Shapes, shape)
		name := at.Field.GoName
		if at.Field.Type.Kind == model.List {
			name = strings.TrimSuffix(name, "s")
		}
		if t.Named {
			name = t.Name
		}
		refs.wish(request{key: key(at), rank: rankType, depth: len(shapes), name: withInitial(name), suffix: "Of" + exported(at.Resource.CRD.Kind),
			family: objectFamily, assign: func(name string) { shape.Name = name }})
	}
	refs.settle()
	return shapes
}

// attachReferences gives each target a method for each shape that points at it. The commonest shape is Ref().
func (n *namer) attachReferences() {
	counts := map[*model.CRD]map[*model.Shape]int{}
	for _, at := range n.references() {
		t := at.Field.Type.Leaf()
		for _, target := range t.Targets {
			if counts[target] == nil {
				counts[target] = map[*model.Shape]int{}
			}
			counts[target][t.Shape]++
		}
	}
	for target, uses := range counts {
		key := func(shape *model.Shape) string { return target.Name + " Ref " + shape.ID() }
		shapes := slices.SortedFunc(maps.Keys(uses), func(a, b *model.Shape) int {
			return cmp.Or(order.TrueFirst(n.memory.knows(refsFolder, key(a)), n.memory.knows(refsFolder, key(b))),
				uses[b]-uses[a], strings.Compare(a.ID(), b.ID()))
		})
		n.memory.remember(refsFolder, key(shapes[0]))
		for _, r := range target.Versions {
			for _, shape := range shapes {
				ref := lower.Reference(r, shape)
				ref.Method = referenceMethod(r, shape)
				r.References = append(r.References, ref)
			}
		}
	}
}

// referenceMethod names the next of a resource's references in Go.
func referenceMethod(r *model.Resource, shape *model.Shape) string {
	method := "Ref"
	if len(r.References) > 0 {
		method = "RefAs" + shape.Name
	}
	for slices.ContainsFunc(r.References, func(other model.Reference) bool { return other.Method == method }) ||
		slices.ContainsFunc(r.Type.Fields, func(f *model.Field) bool { return f.GoName == method }) {
		method += "_"
	}
	return method
}
