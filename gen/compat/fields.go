package compat

import (
	"maps"
	"slices"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// cursor is where a comparison stands.
type cursor struct {
	path string
	// origin is the same for this field in every use of its shape. It is empty outside any shape.
	origin string
	// owner is the enclosing object, unless that is a resource or the chart's values.
	owner *typeAPI

	atRoot, inValues bool
	// readOnly marks the status, which users do not write.
	readOnly bool
	// replaced means that an enclosing object has been reported as another type, which covers the types inside it.
	replaced bool
	// completed means that an enclosing object has been reported as partial, or as no longer so.
	completed bool
}

func (p cursor) field(name string) cursor {
	child := p
	child.path, child.origin, child.atRoot = p.path+step(name), "", false
	child.readOnly = p.readOnly || p.atRoot && name == "status"
	if p.owner != nil {
		child.origin = p.owner.Shape + "." + name
	}
	return child
}

// inCore reports whether the Go type here is Kubernetes' own, whatever the schema says.
func (p cursor) inCore() bool { return p.owner != nil && p.owner.Core }

func (c *comparison) fields(parent cursor, before, after *typeAPI) {
	removed, added := FieldRemoved, FieldAdded
	if parent.inValues {
		removed, added = ValueRemoved, ValueAdded
	}
	for _, old := range before.Fields {
		if f := after.field(old.Name); f != nil {
			c.field(parent.field(old.Name), old, f)
		} else {
			c.at(parent.field(old.Name), removed, "removed")
		}
	}
	for _, f := range after.Fields {
		switch p := parent.field(f.Name); {
		case before.field(f.Name) != nil:
		case f.Required && !p.readOnly:
			c.at(p, FieldRequired, "added, and required")
		default:
			c.at(p, added, "added: %s", spell(f.Type))
		}
	}
}

func (c *comparison) field(p cursor, before, after *fieldAPI) {
	if after.Deprecated && !before.Deprecated {
		c.at(p, Deprecated, "deprecated")
	}
	if !sameKinds(before.Type, after.Type) {
		rule := TypeChanged
		// A wider type is another one in Go, and for a program that reads it.
		if widens(before.Type, after.Type) && !c.counts(inGo) && !p.readOnly {
			rule = ValidationRelaxed
		}
		if c.at(p, rule, "was %s, is now %s", spell(before.Type), spell(after.Type)); rule == TypeChanged {
			return
		}
	}
	if before.Default != after.Default && !p.readOnly {
		old, now := literals(before.Default, after.Default)
		c.at(p, DefaultChanged, "the default was %s, is now %s", old, now)
	}
	if !p.inCore() {
		c.renamed(inGo, p, "field", before.goName(), after.goName())
		c.renamed(inPython, p, "field", before.portableName(), after.portableName())
	}
	c.renamed(inTerraform, p, "variable", before.TerraformName, after.TerraformName)
	c.requirement(p, before, after)

	old, now := before.Type, after.Type
	for ; old.Elem != nil && now.Elem != nil; old, now = old.Elem, now.Elem {
		c.validation(p, old, now)
	}
	c.validation(p, old, now)
	if old.Kind == model.Object {
		c.object(p, old, now)
	} else {
		// A collection that is now any value loses the enum of its items.
		for old.Elem != nil {
			old = old.Elem
		}
		c.enum(p, old, now)
	}
}

// sameKinds reports whether two types are alike but for what their objects hold and their unions accept.
func sameKinds(a, b *typeAPI) bool {
	return a.Kind == b.Kind && (a.Elem == nil || sameKinds(a.Elem, b.Elem))
}

// widens reports whether after takes every value of before, where that is a scalar or a collection of them.
func widens(before, after *typeAPI) bool {
	switch {
	case before.Kind == after.Kind && before.Elem != nil:
		return widens(before.Elem, after.Elem)
	case before.Kind == model.Any || before.Kind == model.Object:
		return false
	case after.Kind == model.Any:
		return (before.Elem == nil || widens(before.Elem, &typeAPI{})) && !narrows([]model.Kind{before.Kind}, after.Accepts)
	}
	return before.Kind == model.Int && after.Kind == model.Number
}

func (c *comparison) requirement(p cursor, before, after *fieldAPI) {
	// In Go, an optional scalar or object is a pointer.
	pointer := after.Type.Elem == nil && after.Type.Kind != model.Any && !p.inCore() && c.counts(inGo)
	switch {
	case before.Required == after.Required:
	case after.Required && !p.readOnly:
		c.at(p, FieldRequired, "is now required")
	case after.Required && pointer:
		c.at(p, FieldRequired, "is now always set, so its Go type is no longer a pointer")
	case pointer:
		c.at(p, FieldOptional, "is now optional, so its Go type is a pointer")
	case !p.readOnly:
		c.at(p, ValidationRelaxed, "is now optional")
	case before.Required && !p.inCore() && c.counts(inTypeScript):
		c.at(p, TypeChanged, "is now optional, so TypeScript reads it as perhaps undefined")
	}
}

func (c *comparison) object(p cursor, before, after *typeAPI) {
	shared := cursor{path: p.path, origin: before.Shape}
	switch {
	case before.Open && !after.Open && c.counts(inGo):
		c.at(shared, ObjectClosed, "takes no keys beside its fields, so %s is gone", code("OtherFields"))
	case before.takesOthers() && !after.Open:
		c.at(shared, ObjectClosed, "takes no keys beside its fields")
	case before.takesOthers() && !after.takesOthers():
		c.at(shared, ObjectClosed, "takes no keys beside its fields, except in Go's %s", code("OtherFields"))
	case after.Open && !before.Open, after.takesOthers() && !before.takesOthers():
		c.at(shared, ValidationRelaxed, "takes keys beside its fields")
	}
	if before.Partial != after.Partial && !p.completed && before.Shape == after.Shape {
		if p.completed = true; before.Partial {
			c.at(p, FieldRequired, "needs the fields that %s requires, which the chart no longer supplies", shapeName(after.Shape))
		} else {
			c.at(p, ValidationRelaxed, "may lack the fields that %s requires", shapeName(after.Shape))
		}
	}
	if !p.replaced {
		p.replaced = c.declaration(p, before, after)
	}
	p.owner = before
	c.fields(p, before, after)
}

// declaration reports an object that a program can no longer write as it did. A program uses the names of the
// object's own path, so it does not matter which other paths share its shape.
func (c *comparison) declaration(p cursor, before, after *typeAPI) (replaced bool) {
	shared := cursor{path: p.path, origin: before.Shape}
	if (before.Core || after.Core) && before.Shape != after.Shape {
		switch old, now := declaredName(before), declaredName(after); {
		case c.counts(inGo):
			c.at(shared, GoTypeChanged, "the Go type was %s, is now %s", old, now)
		case before.Core: // TypeScript goes by the fields, which are compared next.
			c.lost(inPython, shared, "the type was %s, is now %s", old, now)
		default:
			c.lost(inPulumi, shared, "the type was %s, is now %s", old, now)
		}
		return true
	}
	if before.Name != after.Name {
		c.renamed(typeNameAudience(before.Core), p, "type", before.Name, after.Name)
		return true
	}
	for _, kind := range slices.Sorted(maps.Keys(before.FedBy)) {
		switch old, now := before.FedBy[kind], after.FedBy[kind]; {
		case now == old || c.stillFits(kind, old, after):
		case now == "":
			c.at(shared, ReferenceChanged, "no longer takes %s of %s", code(old), code(kind))
		default:
			c.at(shared, ReferenceChanged, "takes %s of %s, and no longer %s", code(now), code(kind), code(old))
		}
	}
	if before.Shape != after.Shape && c.counts(inSchema) {
		c.at(shared, SchemaTypeRenamed, "the schema's type was %s, is now %s", shapeName(before.Shape), shapeName(after.Shape))
	}
	return false
}

// stillFits reports whether what a kind's method returns can be given to an object. Go goes by its type, and the other
// languages by its fields. A kind or a method that is gone has a finding of its own.
func (c *comparison) stillFits(kind, method string, object *typeAPI) bool {
	if c.newKinds[kind] == nil || !c.counts(inCode) {
		return true
	}
	return !slices.ContainsFunc(c.newKinds[kind].Versions, func(r *resourceAPI) bool {
		return slices.ContainsFunc(r.References, func(ref referenceAPI) bool {
			undeclared := slices.ContainsFunc(ref.Sets, func(name string) bool { return object.field(name) == nil })
			return ref.Method == method && ref.Shape != object.Shape && (c.counts(inGo) || undeclared)
		})
	})
}

// typeNameAudience returns who has a name for a path's type. Only Go gives one to a core type.
func typeNameAudience(isCore bool) audience {
	if isCore {
		return inGo
	}
	return inPulumi
}

func (c *comparison) enum(p cursor, before, after *typeAPI) {
	switch {
	case len(before.Enum) == 0:
		if len(after.Enum) > 0 && !p.readOnly {
			c.at(p, ValidationTightened, "takes only %s", codes(after.Enum))
		}
		return
	case len(after.Enum) == 0:
		if rule, counts := c.nameRule(typeNameAudience(p.inCore())); counts {
			c.at(p, rule, "takes any %s now, so its constants are gone", before.Kind)
		} else if !p.readOnly {
			c.at(p, ValidationRelaxed, "takes any %s now", before.Kind)
		}
		return
	}
	if gone := without(before.Enum, after.Enum); len(gone) > 0 {
		c.at(p, EnumMemberRemoved, "no longer takes %s", codes(gone))
	}
	if fresh := without(after.Enum, before.Enum); len(fresh) > 0 {
		c.at(p, EnumMemberAdded, "also takes %s", codes(fresh))
	}
	if p.replaced {
		return
	}
	c.renamed(typeNameAudience(p.inCore()), p, "type", before.Name, after.Name)
	for i, member := range before.Enum {
		if j := slices.Index(after.Enum, member); j >= 0 && before.Name == after.Name {
			c.renamed(inGo, p, "constant", before.Constants[i], after.Constants[j])
			c.renamed(slices.Concat(inTypeScript, inPython), p, "enum member", before.Members[i], after.Members[j])
		}
	}
}

// without returns the items of list that other lacks.
func without[T comparable](list, other []T) []T {
	has := make(map[T]bool, len(other))
	for _, item := range other {
		has[item] = true
	}
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return has[item] })
}
