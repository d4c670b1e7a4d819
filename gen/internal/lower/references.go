package lower

import (
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// builtInStems name kinds of Kubernetes itself: a secretRef does not point at an ExternalSecret.
var builtInStems = []string{"", "secret", "configmap", "service", "serviceaccount", "pod", "node", "namespace", "volume", "resource"}

// findReferences sets the Targets of the objects that point at resources of this SDK.
func findReferences(pkg *model.Package, configured []config.Reference, belowCore map[*model.Field]bool, diags *diag.List) {
	for _, module := range pkg.Modules {
		for _, at := range module.Paths {
			if t := at.Field.Type.Leaf(); !belowCore[at.Field] && isReferenceShape(t) {
				t.Targets = guessTargets(pkg, at)
			}
		}
	}
	for _, entry := range configured {
		var targets []*model.CRD
		for _, kind := range entry.Kinds {
			named := crdsWhere(pkg, func(c *model.CRD) bool { return c.Kind == kind || c.Group+"/"+c.Kind == kind })
			if targets = append(targets, named...); len(named) == 0 {
				diags.Errorf(entry.Pos, "reference %s: there is no kind %s", entry.Path, kind)
			}
		}
		for _, trail := range resolve(pkg, entry.Path, entry.Pos, diags) {
			if t := trail[len(trail)-1].Type.Leaf(); !isReferenceShape(t) || strings.HasPrefix(entry.Path, valuesRoot+".") {
				diags.Errorf(entry.Pos, "reference %s: it must be an object of a resource, with a name, no nested objects, and nothing required that a resource cannot supply", entry.Path)
			} else {
				t.Targets = targets
			}
		}
	}
}

func isReferenceShape(t *model.Type) bool {
	if name := t.Field("name"); name == nil || name.Type.Kind != model.String {
		return false
	}
	return !slices.ContainsFunc(t.Fields, func(f *model.Field) bool {
		leaf := f.Type.Leaf()
		supplied := slices.Contains([]string{"name", "namespace", "kind", "group", "apiGroup", "apiVersion"}, f.Name)
		return leaf.Kind == model.Object || supplied && f.Type.Kind != model.String || f.Required && !supplied
	})
}

// guessTargets reads the kinds from the object's kind field, and from a name such as issuerRef.
func guessTargets(pkg *model.Package, at model.Path) []*model.CRD {
	stem, named := strings.CutSuffix(strings.TrimSuffix(strings.TrimSuffix(at.Field.Name, "s"), "erence"), "Ref")
	stem = strings.ToLower(stem)
	named = named && !slices.Contains(builtInStems, stem)
	kind := at.Field.Type.Leaf().Field("kind")
	targets := crdsWhere(pkg, func(c *model.CRD) bool {
		switch {
		case kind == nil:
			return named && strings.EqualFold(c.Kind, stem)
		case len(kind.Type.Enum) > 0:
			return slices.ContainsFunc(kind.Type.Enum, func(member model.Literal) bool { return member.Text() == c.Kind })
		}
		return kind.Default.Text() == c.Kind || named && strings.HasSuffix(strings.ToLower(c.Kind), stem)
	})
	if near := slices.DeleteFunc(slices.Clone(targets), func(c *model.CRD) bool { return c.Group != at.Resource.CRD.Group }); len(near) > 0 {
		return near
	}
	return targets
}

func crdsWhere(pkg *model.Package, matches func(*model.CRD) bool) (found []*model.CRD) {
	for _, c := range pkg.CRDs {
		if matches(c) {
			found = append(found, c)
		}
	}
	return found
}

// Reference returns how a resource fills in a shape that points at it. The names of the method are left to naming.
func Reference(r *model.Resource, shape *model.Shape) model.Reference {
	ref := model.Reference{Shape: shape, Name: "name", Fixed: map[string]string{}}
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
