package pschema

import (
	"encoding/json"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// dialect is what a schema is built for.
type dialect uint8

const (
	portable   dialect = iota // any of Pulumi's generators, through a file
	typeScript                // the Node.js generator, in this process
	python                    // the Python generator, in this process
)

// builder declares the types that it is asked to refer to, each once.
type builder struct {
	pkg     *model.Package
	dialect dialect
	// name is the package's, in its tokens.
	name  string
	types map[string]schema.ComplexTypeSpec
	// folders has the folder for each module of a token.
	folders map[string]string
	// coreTypes are the ones that were referred to and not declared.
	coreTypes map[string]schema.ComplexTypeSpec
}

func newBuilder(pkg *model.Package, dialect dialect, name string) *builder {
	return &builder{pkg: pkg, dialect: dialect, name: name, folders: map[string]string{}, types: map[string]schema.ComplexTypeSpec{}, coreTypes: map[string]schema.ComplexTypeSpec{}}
}

func (b *builder) token(module *model.Module, name string) string {
	switch b.dialect {
	case typeScript:
		return b.name + ":" + module.TypeScript.Namespace + ":" + name
	case python:
		return b.name + ":" + module.TypeScript.Namespace + ":" + PythonTypeName(name)
	default:
		return b.name + ":" + b.moduleName(module) + ":" + asciiName(name)
	}
}

// asciiName spells the other letters of a name by their numbers, because a token cannot have them.
func asciiName(name string) string {
	return strings.NewReplacer(`"`, "", `\`, "").Replace(strconv.QuoteToASCII(name))
}

// moduleName is a module's part of a token in the schema file: for kinds, their apiVersion.
func (b *builder) moduleName(module *model.Module) string {
	name, folder := module.Path, module.Path
	switch module.Role {
	case model.RootModule:
		name, folder = "values", "values"
	case model.CoreModule:
		name, folder = "k8s"+name, "k8s"+folder
	case model.VersionModule:
		name = module.Group + "/" + module.Version
	}
	// Neither can start with a digit.
	if name[0] <= '9' {
		name, folder = "x"+name, "x"+folder
	}
	// Generators write a class's file beside the folders, under much the same name.
	group, _, _ := strings.Cut(folder, "/")
	if group == "crds" || group == "provider" || b.pkg.Chart != nil && strings.EqualFold(group, b.pkg.Chart.Component) {
		folder = strings.Replace(folder, group, group+"api", 1)
	}
	b.folders[name] = folder
	return name
}

// object describes the fields of a shape, or of a resource or component, which owner then stands for.
func (b *builder) object(fields []*model.Field, owner *model.Shape) schema.ObjectTypeSpec {
	object := schema.ObjectTypeSpec{Type: "object", Properties: make(map[string]schema.PropertySpec, len(fields))}
	partial := slices.ContainsFunc(owner.Uses, func(use model.Path) bool { return use.Field.Type.Leaf().Partial })
	for _, f := range fields {
		if f.Constant != "" && b.dialect != portable {
			continue // The class fills it in.
		}
		name, property := f.PortableName(), schema.PropertySpec{TypeSpec: b.reference(f.Type, owner, f), Description: describeShared(f, owner)}
		if f.Constant != "" {
			property.Const = f.Constant.Text()
		}
		if f.Deprecated {
			property.DeprecationMessage = deprecation
		}
		switch {
		case b.dialect == typeScript:
			name = escapeName(f.Name)
		case f.Renamed != "":
			property.Description += PlainText("\n\nOn the wire this is " + strconv.Quote(f.Name) + ".")
		}
		if b.dialect == portable {
			property.Language = propertyLanguages(f)
		}
		object.Properties[name] = property
		if f.Required && !partial {
			object.Required = append(object.Required, name)
		}
	}
	return object
}

// reference describes t, which is or is inside the type of the field f of owner.
func (b *builder) reference(t *model.Type, owner *model.Shape, f *model.Field) schema.TypeSpec {
	switch {
	case t.Kind == model.Object:
		return b.objectReference(ShapeOf(f), t.Shape.IsCore() && IsPartial(owner, f))
	case t.Kind == model.List:
		return schema.TypeSpec{Type: "array", Items: new(b.reference(t.Elem, owner, f))}
	case t.Kind == model.Map:
		return schema.TypeSpec{Type: "object", AdditionalProperties: new(b.reference(t.Elem, owner, f))}
	case IsEnum(t):
		return b.enum(t, b.token(owner.Module, EnumName(owner, f)))
	case len(t.Accepts) == 1:
		return ofKind(t.Accepts[0])
	case len(t.Accepts) > 1:
		var union schema.TypeSpec
		for _, kind := range t.Accepts {
			union.OneOf = append(union.OneOf, ofKind(kind))
		}
		return union
	}
	return ofKind(t.Kind)
}

// objectReference takes partial for a core type whose required fields the chart may supply.
func (b *builder) objectReference(shape *model.Shape, partial bool) schema.TypeSpec {
	switch {
	case b.dialect == typeScript && partial:
		return b.partialShape(shape)
	case b.dialect != typeScript && (partial || TakesOthers(shape)):
		return loosened(b.shape(shape))
	}
	return b.shape(shape)
}

// loosened lets any map stand for an object. A schema has no other way to allow further keys, or fewer.
func loosened(object schema.TypeSpec) schema.TypeSpec {
	if object.Ref == "" {
		return object
	}
	return schema.TypeSpec{OneOf: []schema.TypeSpec{object, ofKind(model.Map)}}
}

func ofKind(kind model.Kind) schema.TypeSpec {
	anything := schema.TypeSpec{Ref: "pulumi.json#/Any"}
	switch kind {
	case model.String, model.Int, model.Number, model.Bool:
		return schema.TypeSpec{Type: kind.String()}
	case model.List:
		return schema.TypeSpec{Type: "array", Items: &anything}
	case model.Map, model.Object:
		return schema.TypeSpec{Type: "object", AdditionalProperties: &anything}
	case model.Asset:
		return schema.TypeSpec{Ref: "pulumi.json#/Asset"}
	default:
		return anything
	}
}

func (b *builder) shape(shape *model.Shape) schema.TypeSpec {
	if shape.IsCore() && b.dialect != portable {
		if shape.KubernetesName == "" {
			return ofKind(model.Map)
		}
		return b.coreShape(shape)
	}
	token := b.token(shape.Module, shape.Name)
	if _, declared := b.types[token]; !declared {
		b.types[token] = schema.ComplexTypeSpec{} // A core shape can contain itself.
		object := b.object(shape.Type.Fields, shape)
		// The description of one use would mislead at the others.
		if len(shape.Uses) == 1 {
			object.Description = Describe(&model.Field{Description: shape.Uses[0].Field.Description})
		}
		b.types[token] = schema.ComplexTypeSpec{ObjectTypeSpec: object}
	}
	return local(token)
}

func local(token string) schema.TypeSpec {
	return schema.TypeSpec{Ref: "#/types/" + url.PathEscape(token)}
}

// IsPartial reports whether the core type in a field of owner may lack required fields, at any path that shares it.
func IsPartial(owner *model.Shape, f *model.Field) bool {
	return f.Type.Leaf().Partial || slices.ContainsFunc(owner.Uses, func(use model.Path) bool {
		twin := use.Field.Type.Leaf().Field(f.Name)
		return twin != nil && twin.Type.Leaf().Partial
	})
}

// IsEnum says whether the schema declares t as an enum. Pulumi's enums hold no integer beyond 32 bits.
func IsEnum(t *model.Type) bool {
	return len(t.Constants) > 0 && (t.Kind != model.Int || !slices.ContainsFunc(t.Enum, func(member model.Literal) bool {
		number, err := strconv.ParseFloat(string(member), 64)
		return err != nil || math.Abs(number) > math.MaxInt32
	}))
}

// EnumName returns the name under which owner's module declares the enum of its field f.
func EnumName(owner *model.Shape, f *model.Field) string {
	// The names of paths are unique only in their own module, and reference shapes come from all.
	if owner.Module.Role == model.RefsModule {
		return owner.Name + f.GoName
	}
	leaf := f.Type.Leaf()
	return leaf.Name
}

func (b *builder) enum(t *model.Type, token string) schema.TypeSpec {
	enum := schema.ComplexTypeSpec{ObjectTypeSpec: schema.ObjectTypeSpec{Type: t.Kind.String()}}
	for i, literal := range t.Enum {
		member := schema.EnumValueSpec{Name: t.Members[i]}
		_ = json.Unmarshal([]byte(literal), &member.Value) // A Literal is valid JSON.
		enum.Enum = append(enum.Enum, member)
	}
	b.types[token] = enum
	return local(token)
}
