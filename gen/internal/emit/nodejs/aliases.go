package nodejs

import (
	"maps"
	"slices"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/pschema"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// sides says which forms of a shape Pulumi's generator declares: those that a class reaches.
type sides struct{ input, output map[*model.Shape]bool }

func declaredSides(pkg *model.Package) sides {
	declared := sides{map[*model.Shape]bool{}, map[*model.Shape]bool{}}
	for _, module := range pkg.Modules {
		for _, r := range module.Resources {
			reach(declared.input, r.Inputs)
			reach(declared.output, r.Outputs)
		}
	}
	if pkg.Chart != nil {
		reach(declared.input, pkg.Chart.Inputs)
		reach(declared.output, []*model.Field{pkg.Chart.Status})
	}
	return declared
}

func reach(seen map[*model.Shape]bool, fields []*model.Field) {
	for _, f := range fields {
		if leaf := f.Type.Leaf(); leaf.Shape != nil && !leaf.Shape.IsCore() && !seen[leaf.Shape] {
			seen[leaf.Shape] = true
			reach(seen, leaf.Shape.Type.Fields)
		}
	}
}

// aliases gives each path of a module its own name, which stays when shapes come to be shared differently.
type aliases struct {
	source
	// enumNamespaces are those whose constants the aliases need at run time.
	enumNamespaces map[string]bool
	// named holds the names so far. Paths of equal types may have the same one.
	named map[string]bool
}

// newAliases takes the fields at the module's top, whose enums no shape declares.
func newAliases(module *model.Module, top []*model.Field, declared sides) *aliases {
	a := &aliases{enumNamespaces: map[string]bool{}, named: map[string]bool{}}
	for _, f := range top {
		a.enum(f, f, &model.Shape{Module: module})
	}
	for _, path := range module.Paths {
		leaf := path.Field.Type.Leaf()
		shape := leaf.Shape
		if shape == nil || shape.IsCore() {
			continue
		}
		isNew := a.isNew(leaf.Name)
		if isNew && declared.input[shape] {
			a.line("export type %sArgs = inputs.%sArgs;", leaf.Name, qualified(shape.Module, shape.Name))
		}
		if isNew && declared.output[shape] {
			a.line("export type %s = outputs.%s;", leaf.Name, qualified(shape.Module, shape.Name))
		}
		for _, f := range leaf.Fields {
			a.enum(f, shape.Type.Field(f.Name), shape)
		}
	}
	return a
}

func (a *aliases) isNew(name string) bool {
	known := a.named[name]
	a.named[name] = true
	return !known
}

// enum names the enum of f, if it has one, which the generator declared for an equal field of owner.
func (a *aliases) enum(f, equal *model.Field, owner *model.Shape) {
	leaf := f.Type.Leaf()
	if equal == nil || leaf.Name == "" {
		return
	}
	if target := equal.Type.Leaf(); pschema.IsEnum(target) && a.isNew(leaf.Name) {
		a.enumNamespaces[owner.Module.TypeScript.Namespace] = true
		a.line("export import %s = enums_%s;", leaf.Name, qualified(owner.Module, pschema.EnumName(owner, equal)))
	}
}

// imports writes what a file with these aliases needs. internal is the way from it to that folder.
func (a *aliases) imports(s *source, internal string) {
	for _, namespace := range slices.Sorted(maps.Keys(a.enumNamespaces)) {
		s.line(`import * as enums_%s from "%s/types/enums/%[1]s";`, namespace, internal)
	}
	s.line(`import type * as inputs from "%s/types/input";`, internal)
	s.line(`import type * as outputs from "%s/types/output";`, internal)
}

func qualified(module *model.Module, name string) string {
	return module.TypeScript.Namespace + "." + name
}
