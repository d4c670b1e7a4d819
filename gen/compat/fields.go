package compat

import (
	"slices"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// cursor is where a comparison stands.
type cursor struct {
	path string
	// origin is the same for this field in every use of its shape. It is empty outside any shape.
	origin string
	// shape is that of the enclosing object.
	shape *model.Shape

	atRoot, inValues bool
	// readOnly marks the status, which users do not write.
	readOnly bool
	// replaced means that an enclosing object has been reported as another Go type, which covers the types inside it.
	replaced bool
	// completed means that an enclosing object has been reported as partial, or as no longer so.
	completed bool
}

func (p cursor) field(name string) cursor {
	child := p
	child.path, child.origin, child.atRoot = p.path+step(name), "", false
	child.readOnly = p.readOnly || p.atRoot && name == "status"
	if p.shape != nil {
		child.origin = p.shape.ID() + "." + name
	}
	return child
}

// inCore reports whether the Go type here is Kubernetes' own, whatever the schema says.
func (p cursor) inCore() bool { return p.shape != nil && p.shape.IsCore() }

func (c *comparison) at(p cursor, rule Rule, format string, args ...any) {
	c.add(rule, p.path, p.origin, format, args...)
}

func (c *comparison) fields(parent cursor, before, after *model.Type) {
	removed, added := FieldRemoved, FieldAdded
	if parent.inValues {
		removed, added = ValueRemoved, ValueAdded
	}
	for _, old := range before.Fields {
		if f := after.Field(old.Name); f != nil {
			c.field(parent.field(old.Name), old, f)
		} else {
			c.at(parent.field(old.Name), removed, "removed")
		}
	}
	for _, f := range after.Fields {
		switch p := parent.field(f.Name); {
		case before.Field(f.Name) != nil:
		case f.Required && !p.readOnly:
			c.at(p, FieldRequired, "added, and required")
		default:
			c.at(p, added, "added: %s", spell(f.Type))
		}
	}
}

func (c *comparison) field(p cursor, before, after *model.Field) {
	if after.Deprecated && !before.Deprecated {
		c.at(p, Deprecated, "deprecated")
	}
	if !sameKinds(before.Type, after.Type) {
		c.at(p, TypeChanged, "was %s, is now %s", spell(before.Type), spell(after.Type))
		return
	}
	if before.Default != after.Default && !p.readOnly {
		c.at(p, DefaultChanged, "the default was %s, is now %s", literal(before.Default), literal(after.Default))
	}
	if !p.inCore() {
		c.renamed(p, before.GoName, after.GoName)
	}
	c.renamedIn(TerraformNameRemoved, p, "variable", before.TerraformName, after.TerraformName)
	c.requirement(p, before, after)

	old, now := before.Type, after.Type
	for ; old.Elem != nil; old, now = old.Elem, now.Elem {
		c.validation(p, old, now)
	}
	c.validation(p, old, now)
	if old.Kind == model.Object {
		c.object(p, old, now)
	} else {
		c.enum(p, old, now)
	}
}

// sameKinds reports whether two types are alike but for what their objects hold and their unions accept.
func sameKinds(a, b *model.Type) bool {
	return a.Kind == b.Kind && (a.Elem == nil || sameKinds(a.Elem, b.Elem))
}

func (c *comparison) requirement(p cursor, before, after *model.Field) {
	// In Go, an optional scalar or object is a pointer.
	pointer := after.Type.Elem == nil && after.Type.Kind != model.Any && !p.inCore()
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
	}
}

func (c *comparison) object(p cursor, before, after *model.Type) {
	switch {
	case before.Open && !after.Open:
		c.add(ObjectClosed, p.path, before.Shape.ID(), "takes no keys beside its fields, so %s is gone", code("OtherFields"))
	case before.TakesOthers() && !after.TakesOthers():
		c.add(ObjectClosed, p.path, before.Shape.ID(), "takes no keys beside its fields, except in Go's %s", code("OtherFields"))
	case after.Open && !before.Open, after.TakesOthers() && !before.TakesOthers():
		c.add(ValidationRelaxed, p.path, before.Shape.ID(), "takes keys beside its fields")
	}
	if before.Partial != after.Partial && !p.completed && before.Shape.ID() == after.Shape.ID() {
		if p.completed = true; before.Partial {
			c.at(p, FieldRequired, "needs the fields that %s requires, which the chart no longer supplies", goType(after.Shape))
		} else {
			c.at(p, ValidationRelaxed, "may lack the fields that %s requires", goType(after.Shape))
		}
	}
	if !p.replaced {
		p.replaced = c.goType(p, before, after)
	}
	p.shape = before.Shape
	c.fields(p, before, after)
}

// goType reports an object whose Go type is another, or has lost a name.
func (c *comparison) goType(p cursor, before, after *model.Type) (reported bool) {
	old, now := before.Shape, after.Shape
	if old.ID() != now.ID() {
		c.add(GoTypeChanged, p.path, old.ID(), "the Go type was %s, is now %s", goType(old), goType(now))
		return true
	}
	if before.Name != after.Name {
		c.renamed(p, before.Name, after.Name)
		return true
	}
	var lost []string
	if old.Ptr && !now.Ptr {
		lost = append(lost, old.Name+"Ptr")
	}
	for _, form := range old.Collections {
		if form.Name != now.Collection(form.Nesting) {
			lost = append(lost, form.Name)
		}
	}
	if len(lost) > 0 {
		c.add(GoNameRemoved, p.path, old.ID(), "no field needs %s any more", codes(lost))
	}
	return len(lost) > 0
}

func (c *comparison) renamed(p cursor, before, after string) {
	c.renamedIn(GoNameRemoved, p, "Go name", before, after)
}

// renamedIn reports a name of one language that has changed. what says which sort of name it is.
func (c *comparison) renamedIn(rule Rule, p cursor, what, before, after string) {
	if before != after {
		c.at(p, rule, "the %s %s is now %s", what, code(before), code(after))
	}
}

func (c *comparison) enum(p cursor, before, after *model.Type) {
	switch {
	case len(before.Enum) == 0:
		if len(after.Enum) > 0 && !p.readOnly {
			c.at(p, ValidationTightened, "takes only %s", codes(after.Enum))
		}
		return
	case len(after.Enum) == 0:
		c.at(p, GoNameRemoved, "takes any %s now, so its Go constants are gone", before.Kind)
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
	c.renamed(p, before.Name, after.Name)
	for i, member := range before.Enum {
		if j := slices.Index(after.Enum, member); j >= 0 && before.Name == after.Name {
			c.renamed(p, before.Constants[i], after.Constants[j])
			c.renamedIn(TypeScriptNameRemoved, p, "enum member", before.Members[i], after.Members[j])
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
