package pschema

import (
	"encoding/hex"
	"strconv"
	"strings"
	"unicode"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

const (
	typesPackage = "sdk"
	providerName = "kubernetes"
	escapePrefix = "escaped:"
)

// Sides says which forms of each shape a generator declares: those that a class reaches.
type Sides struct{ input, output map[string]bool }

// Input reports whether a shape, which may be nil, has an input type, and Output whether it has an output type.
func (s Sides) Input(shape *model.Shape) bool { return shape != nil && s.input[shape.ID()] }

// Output is explained at [Sides.Input].
func (s Sides) Output(shape *model.Shape) bool { return shape != nil && s.output[shape.ID()] }

// SidesOf returns those of pkg's own shapes.
func SidesOf(pkg *model.Package) Sides {
	declared := Sides{map[string]bool{}, map[string]bool{}}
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

func reach(seen map[string]bool, fields []*model.Field) {
	for _, f := range fields {
		if shape := ShapeOf(f); shape != nil && !shape.IsCore() && !seen[shape.ID()] {
			seen[shape.ID()] = true
			reach(seen, shape.Type.Fields)
		}
	}
}

// BindTypeScript returns a package for the Node.js generator that has the types of pkg, with every wire name as it is.
// It has no classes, but the types of their arguments and state, by their names. Core types are imported from
// coreImport, which must export the Kubernetes SDK's "types".
func BindTypeScript(pkg *model.Package, coreImport string) (*schema.Package, error) {
	b := newBuilder(pkg, typeScript, typesPackage)
	roots := b.roots(func(module *model.Module, name string, fields []*model.Field) []schema.TypeSpec {
		token := b.token(module, name)
		b.types[token] = schema.ComplexTypeSpec{ObjectTypeSpec: b.object(fields, &model.Shape{Module: module})}
		return []schema.TypeSpec{local(token)}
	})
	bound, err := b.bind(roots, "nodejs", settings{TypeOnlyImports: true, Imports: map[string]string{providerName: coreImport}}, settings{Compatibility: "kubernetes20"})
	if err == nil {
		restoreNames(bound)
	}
	return bound, err
}

// BindPython returns a package for the Python generator that has the types of the fields of pkg's classes.
func BindPython(pkg *model.Package) (*schema.Package, error) {
	b := newBuilder(pkg, python, typesPackage)
	roots := b.roots(func(module *model.Module, _ string, fields []*model.Field) (types []schema.TypeSpec) {
		for _, f := range fields {
			types = append(types, b.reference(f.Type, &model.Shape{Module: module}, f))
		}
		return types
	})
	both := settings{InputTypes: "classes-and-dicts"}
	bound, err := b.bind(roots, "python", both, both)
	if err != nil {
		return nil, err
	}
	// An object that also takes a map is read back as that object.
	for _, t := range bound.Types {
		if union, ok := t.(*schema.UnionType); ok {
			if object, ok := union.ElementTypes[0].(*schema.ObjectType); ok {
				union.DefaultType = object
			}
		}
	}
	return bound, nil
}

// PythonTypeName returns the name under which Python's generator declares a type. It spells an underscore in two ways.
func PythonTypeName(name string) string { return strings.ReplaceAll(name, "_", "U0") }

// roots returns one class that stands in for all of the SDK's, because a generator writes only the types that some class
// reaches. typesOf gives those for the inputs or outputs of one.
func (b *builder) roots(typesOf func(module *model.Module, name string, fields []*model.Field) []schema.TypeSpec) schema.ResourceSpec {
	roots := schema.ResourceSpec{InputProperties: map[string]schema.PropertySpec{}}
	roots.Properties = map[string]schema.PropertySpec{}
	add := func(side map[string]schema.PropertySpec, types ...schema.TypeSpec) {
		for _, t := range types {
			side["root"+strconv.Itoa(len(side))] = schema.PropertySpec{TypeSpec: t}
		}
	}
	for _, module := range b.pkg.Modules {
		for _, r := range module.Resources {
			add(roots.InputProperties, typesOf(module, r.Name, r.Inputs)...)
			add(roots.Properties, typesOf(module, r.StateName, r.Outputs)...)
		}
	}
	if chart := b.pkg.Chart; chart != nil {
		add(roots.InputProperties, typesOf(b.pkg.Root, chart.Component, chart.Inputs)...)
		add(roots.Properties, b.shape(ShapeOf(chart.Status)))
	}
	return roots
}

// bind takes a language's settings for the SDK's package, and for the Kubernetes one.
func (b *builder) bind(roots schema.ResourceSpec, language string, own, core settings) (*schema.Package, error) {
	kubernetes, err := schema.ImportSpec(schema.PackageSpec{
		Name: providerName, Version: ProviderVersion(), Types: b.coreTypes, Language: map[string]schema.RawMessage{language: core.raw()},
	}, nil, schema.NewNullLoader(), schema.ValidationOptions{})
	if err != nil {
		return nil, err
	}
	return schema.ImportSpec(schema.PackageSpec{
		Name: typesPackage, Types: b.types, Resources: map[string]schema.ResourceSpec{typesPackage + ":index:Roots": roots},
		Language: map[string]schema.RawMessage{language: own.raw()},
	}, nil, onePackage{kubernetes}, schema.ValidationOptions{})
}

// coreShape refers to a type of the Kubernetes SDK. The generator needs only its name.
func (b *builder) coreShape(shape *model.Shape) schema.TypeSpec {
	token := providerName + ":" + shape.Module.Path + ":" + shape.KubernetesName
	b.coreTypes[token] = schema.ComplexTypeSpec{ObjectTypeSpec: schema.ObjectTypeSpec{Type: "object"}}
	return schema.TypeSpec{Ref: "/" + providerName + "/v" + ProviderVersion() + "/schema.json" + local(token).Ref}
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
	bindable := name != "pulumi" && schema.ReducePropertyName(name) != "" &&
		!strings.ContainsFunc(name, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) })
	if bindable && !strings.HasPrefix(name, escapePrefix) {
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
