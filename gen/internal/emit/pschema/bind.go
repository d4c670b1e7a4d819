package pschema

import (
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

const (
	typesPackage = "sdk"
	escapePrefix = "escaped:"
)

// BindTypes returns a package for the Node.js generator that has the types of pkg, with every wire name as it is.
// The resources and the component are overlays: it has only the types of their arguments and state, by their names.
// Core types are imported from coreImport, which must export the Kubernetes SDK's "types".
func BindTypes(pkg *model.Package, coreImport string) (*schema.Package, error) {
	b := newBuilder(pkg, typeScript)
	// The generator writes only the types that some class reaches, so one class stands in for the overlays.
	roots := schema.ResourceSpec{InputProperties: map[string]schema.PropertySpec{}}
	roots.Properties = map[string]schema.PropertySpec{}
	reach := func(side map[string]schema.PropertySpec, t schema.TypeSpec) {
		side["root"+strconv.Itoa(len(side))] = schema.PropertySpec{TypeSpec: t}
	}
	declare := func(module *model.Module, name string, fields []*model.Field) schema.TypeSpec {
		token := b.token(module, name)
		b.types[token] = schema.ComplexTypeSpec{ObjectTypeSpec: b.object(fields, &model.Shape{Module: module})}
		return local(token)
	}
	for _, module := range pkg.Modules {
		for _, r := range module.Resources {
			reach(roots.InputProperties, declare(module, r.Name, r.Inputs))
			reach(roots.Properties, declare(module, r.StateName, r.Outputs))
		}
	}
	if pkg.Chart != nil {
		reach(roots.InputProperties, declare(pkg.Root, pkg.Chart.Component, pkg.Chart.Inputs))
		reach(roots.Properties, b.shape(pkg.Chart.Status.Type.Shape))
	}

	kubernetes, err := schema.ImportSpec(schema.PackageSpec{
		Name: providerName, Version: ProviderVersion(), Types: b.coreTypes,
		Language: map[string]schema.RawMessage{"nodejs": schema.RawMessage(`{"compatibility": "kubernetes20"}`)},
	}, nil, schema.NewNullLoader(), schema.ValidationOptions{})
	if err != nil {
		return nil, err
	}
	bound, err := schema.ImportSpec(schema.PackageSpec{
		Name: typesPackage, Types: b.types, Resources: map[string]schema.ResourceSpec{typesPackage + ":index:Overlays": roots},
		Language: map[string]schema.RawMessage{"nodejs": settings{TypeOnlyImports: true, Imports: map[string]string{providerName: coreImport}}.raw()},
	}, nil, onePackage{kubernetes}, schema.ValidationOptions{})
	if err != nil {
		return nil, err
	}
	restoreNames(bound)
	return bound, nil
}

// coreShape refers to a type of the Kubernetes SDK. The generator needs only its name.
func (b *builder) coreShape(shape *model.Shape) schema.TypeSpec {
	token := providerName + ":" + shape.Module.Path + ":" + shape.KubernetesName
	b.coreTypes[token] = schema.ComplexTypeSpec{ObjectTypeSpec: schema.ObjectTypeSpec{Type: "object"}}
	return schema.TypeSpec{Ref: "/" + providerName + "/v" + ProviderVersion() + "/schema.json" + local(token).Ref}
}

// isPartial reports whether the core type in a field of owner may lack required fields, at any path that shares it.
func isPartial(owner *model.Shape, f *model.Field) bool {
	return f.Type.Leaf().Partial || slices.ContainsFunc(owner.Uses, func(use model.Path) bool {
		twin := use.Field.Type.Leaf().Field(f.Name)
		return twin != nil && twin.Type.Leaf().Partial
	})
}

// partialShape declares a copy of a core type in which neither it nor a nested object has a required field.
func (b *builder) partialShape(shape *model.Shape) schema.TypeSpec {
	// No derived name has an underscore.
	token := b.token(b.pkg.Root, "Partial_"+shape.Module.Name+"_"+shape.Name)
	if _, declared := b.types[token]; !declared {
		fields := shape.Type.Clone().Fields
		for _, f := range fields {
			f.Required, f.Type.Partial = false, true
		}
		object := b.object(fields, shape)
		object.Description = "A Kubernetes " + shape.KubernetesName + ", of which the chart supplies some fields."
		b.types[token] = schema.ComplexTypeSpec{ObjectTypeSpec: object}
	}
	return local(token)
}

// escapeName gets a wire name past the binder. The generator quotes any name, so restoreNames puts it back.
func escapeName(name string) string {
	if bindable(name) && !strings.HasPrefix(name, escapePrefix) {
		return name
	}
	return escapePrefix + hex.EncodeToString([]byte(name))
}

func restoreNames(bound *schema.Package) {
	for _, t := range bound.Types {
		object, ok := t.(*schema.ObjectType)
		if !ok {
			continue
		}
		for _, property := range object.Properties {
			if escaped, ok := strings.CutPrefix(property.Name, escapePrefix); ok {
				name, _ := hex.DecodeString(escaped)
				property.Name = string(name)
			}
		}
	}
}
