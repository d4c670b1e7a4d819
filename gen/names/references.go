package names

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// reference is an object that points at resources of this SDK.
type reference struct {
	*use
	targets []*model.CRD
}

// builtInStems name kinds of Kubernetes itself: a secretRef does not point at an ExternalSecret.
var builtInStems = []string{"", "secret", "configmap", "service", "serviceaccount", "pod", "node", "namespace", "volume", "resource"}

func (n *namer) findReferences(scopes []*scope, configured []config.Reference) (found []*reference) {
	declared := map[*model.Field][]*model.CRD{}
	for _, entry := range configured {
		var targets []*model.CRD
		for _, kind := range entry.Kinds {
			named := n.crdsWhere(func(c *model.CRD) bool { return c.Kind == kind || c.Group+"/"+c.Kind == kind })
			if targets = append(targets, named...); len(named) == 0 {
				n.diags.Errorf(entry.Pos, "reference %s: there is no kind %s", entry.Path, kind)
			}
		}
		for _, trail := range resolve(n.pkg, entry.Path, entry.Pos, n.diags) {
			f := trail[len(trail)-1]
			if t, _ := f.Type.Leaf(); !isReferenceShape(t) || strings.HasPrefix(entry.Path, valuesRoot+".") {
				n.diags.Errorf(entry.Pos, "reference %s: it must be an object of a resource, with a name, no nested objects, and nothing required that a resource cannot supply", entry.Path)
			} else {
				declared[f] = targets
			}
		}
	}
	for _, s := range scopes {
		for _, u := range s.uses {
			targets, isDeclared := declared[u.Field]
			if !isDeclared && !u.inCore && isReferenceShape(u.object()) {
				targets = n.guessTargets(u)
			}
			if len(targets) > 0 {
				found = append(found, &reference{u, targets})
			}
		}
	}
	return found
}

func isReferenceShape(t *model.Type) bool {
	if name := t.Field("name"); name == nil || name.Type.Kind != model.String {
		return false
	}
	return !slices.ContainsFunc(t.Fields, func(f *model.Field) bool {
		leaf, _ := f.Type.Leaf()
		supplied := slices.Contains([]string{"name", "namespace", "kind", "group", "apiGroup", "apiVersion"}, f.Name)
		return leaf.Kind == model.Object || supplied && f.Type.Kind != model.String || f.Required && !supplied
	})
}

// guessTargets reads the kinds from the object's kind field, and from a name such as issuerRef.
func (n *namer) guessTargets(u *use) []*model.CRD {
	stem, named := strings.CutSuffix(strings.TrimSuffix(strings.TrimSuffix(u.Field.Name, "s"), "erence"), "Ref")
	stem = strings.ToLower(stem)
	named = named && !slices.Contains(builtInStems, stem)
	kind := u.object().Field("kind")
	targets := n.crdsWhere(func(c *model.CRD) bool {
		switch {
		case kind == nil:
			return named && strings.EqualFold(c.Kind, stem)
		case len(kind.Type.Enum) > 0:
			return slices.ContainsFunc(kind.Type.Enum, func(member model.Literal) bool { return member.Text() == c.Kind })
		}
		return kind.Default.Text() == c.Kind || named && strings.HasSuffix(strings.ToLower(c.Kind), stem)
	})
	if near := slices.DeleteFunc(slices.Clone(targets), func(c *model.CRD) bool { return c.Group != u.resource.CRD.Group }); len(near) > 0 {
		return near
	}
	return targets
}

func (n *namer) crdsWhere(matches func(*model.CRD) bool) (found []*model.CRD) {
	for _, c := range n.pkg.CRDs {
		if matches(c) {
			found = append(found, c)
		}
	}
	return found
}

// declareReferences declares the reference shapes that are no core types, and returns them by signature.
func (n *namer) declareReferences(refs *scope, references []*reference) map[int]*model.Shape {
	key := func(r *reference) string { return r.scope.id + " " + r.Text }
	shapes := map[int]*model.Shape{}
	for _, r := range slices.SortedStableFunc(slices.Values(references), func(a, b *reference) int {
		return cmp.Or(trueFirst(n.memory.knows(refs.id, key(a)), n.memory.knows(refs.id, key(b))), len(a.Text)-len(b.Text))
	}) {
		t := r.object()
		if t.Shape != nil || shapes[r.signature] != nil {
			continue
		}
		shape := &model.Shape{Module: refs.module, Type: t, Ptr: true, Collections: map[string]string{}}
		shapes[r.signature], refs.module.Shapes = shape, append(refs.module.Shapes, shape)
		name := r.Field.GoName
		if r.Field.Type.Kind == model.List {
			name = strings.TrimSuffix(name, "s")
		}
		if t.Named {
			name = t.Name
		}
		refs.wish(request{key: key(r), rank: rankType, depth: len(shapes), name: withInitial(name), suffix: "Of" + exported(r.resource.CRD.Kind),
			family: objectFamily, assign: func(name string) { shape.Name = name }})
	}
	refs.settle()
	return shapes
}

// attachReferences gives each target a method for each shape that points at it. The commonest shape is Ref().
func (n *namer) attachReferences(references []*reference) {
	counts := map[*model.CRD]map[*model.Shape]int{}
	shapes := map[*model.CRD][]*model.Shape{}
	for _, r := range references {
		for _, target := range r.targets {
			shape := r.object().Shape
			if counts[target] == nil {
				counts[target] = map[*model.Shape]int{}
			}
			if counts[target][shape]++; counts[target][shape] == 1 {
				shapes[target] = append(shapes[target], shape)
			}
		}
	}
	for target, list := range shapes {
		key := func(shape *model.Shape) string { return target.Name + " Ref " + shape.ID() }
		slices.SortFunc(list, func(a, b *model.Shape) int {
			return cmp.Or(trueFirst(n.memory.knows(refsFolder, key(a)), n.memory.knows(refsFolder, key(b))),
				counts[target][b]-counts[target][a], strings.Compare(a.ID(), b.ID()))
		})
		n.memory.remember(refsFolder, key(list[0]))
		for _, r := range target.Versions {
			for _, shape := range list {
				r.References = append(r.References, referenceTo(r, shape))
			}
		}
	}
}

func referenceTo(r *model.Resource, shape *model.Shape) model.Reference {
	ref := model.Reference{Method: "Ref", Shape: shape, Name: "name", Fixed: map[string]string{}}
	if len(r.References) > 0 {
		ref.Method = "RefAs" + shape.Name
	}
	for slices.ContainsFunc(r.References, func(other model.Reference) bool { return other.Method == ref.Method }) ||
		slices.ContainsFunc(r.Type.Fields, func(f *model.Field) bool { return f.GoName == ref.Method }) {
		ref.Method += "_"
	}
	if r.CRD.Namespaced && shape.Type.Field("namespace") != nil {
		ref.Namespace = "namespace"
	}
	for name, value := range map[string]string{"kind": r.CRD.Kind, "group": r.CRD.Group, "apiGroup": r.CRD.Group, "apiVersion": r.APIVersion()} {
		if shape.Type.Field(name) != nil {
			ref.Fixed[name] = value
		}
	}
	return ref
}
