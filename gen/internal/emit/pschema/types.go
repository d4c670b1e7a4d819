package pschema

import (
	"encoding/json"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/prose"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// dialect is what a schema is built for.
type dialect uint8

const (
	portable   dialect = iota // any of Pulumi's generators, through a file
	typeScript                // the Node.js generator, in this process
)

// builder declares the types that it is asked to refer to, each once.
type builder struct {
	pkg     *model.Package
	dialect dialect
	types   map[string]schema.ComplexTypeSpec
	// modules maps the module part of each token to a folder.
	modules map[string]string
	// coreTypes are the ones that were referred to and not declared.
	coreTypes map[string]schema.ComplexTypeSpec
}

func newBuilder(pkg *model.Package, dialect dialect) *builder {
	b := &builder{
		pkg: pkg, dialect: dialect, modules: map[string]string{},
		types: map[string]schema.ComplexTypeSpec{}, coreTypes: map[string]schema.ComplexTypeSpec{},
	}
	for _, module := range pkg.Modules {
		b.modules[module.Group+"/"+module.Version] = module.Path
	}
	return b
}

func (b *builder) token(module *model.Module, name string) string {
	if b.dialect == typeScript {
		return typesPackage + ":" + module.TypeScript.Namespace + ":" + name
	}
	if module.Role == model.VersionModule {
		return providerName + ":" + module.Group + "/" + module.Version + ":" + name
	}
	folder := module.Path
	if module.Role == model.RootModule {
		folder = "values"
	} else if module.Role == model.CoreModule && slices.ContainsFunc(b.pkg.Modules, func(m *model.Module) bool { return m.Path == folder }) {
		folder = "k8s_" + folder
	}
	b.modules[folder] = folder
	return providerName + ":" + folder + ":" + name
}

// object describes the fields of a shape, or of a resource or component, which owner then stands for.
func (b *builder) object(fields []*model.Field, owner *model.Shape) schema.ObjectTypeSpec {
	object := schema.ObjectTypeSpec{Type: "object", Properties: make(map[string]schema.PropertySpec, len(fields))}
	if b.dialect == portable {
		var lost []string
		if fields, lost = portableFields(fields); len(lost) > 0 {
			object.Description = plainText(fmt.Sprintf("A Pulumi schema cannot name these further fields: %q.", lost))
		}
	}
	partial := slices.ContainsFunc(owner.Uses, func(use model.Path) bool { return use.Field.Type.Leaf().Partial })
	for _, f := range fields {
		if f.GoOnly {
			continue
		}
		if f.Constant != "" && b.dialect == typeScript {
			continue // The class fills it in.
		}
		property := schema.PropertySpec{TypeSpec: b.reference(f.Type, owner, f), Description: Describe(f)}
		if f.Constant != "" {
			property.Const = f.Constant.Text()
		}
		if f.Deprecated {
			property.DeprecationMessage = deprecation
		}
		if b.dialect == portable {
			property.Language = propertyLanguages(f)
		}
		name := escapeName(f.Name)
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
	case t.Kind == model.Object && b.dialect == typeScript && t.Shape.IsCore() && isPartial(owner, f):
		return b.partialShape(t.Shape)
	case t.Kind == model.Object:
		return b.shape(t.Shape)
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
	if shape.IsCore() && b.dialect == typeScript {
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
			object.Description = prose.Paragraphs(plainText(shape.Uses[0].Field.Description), object.Description)
		}
		b.types[token] = schema.ComplexTypeSpec{ObjectTypeSpec: object}
	}
	return local(token)
}

func local(token string) schema.TypeSpec {
	return schema.TypeSpec{Ref: "#/types/" + url.PathEscape(token)}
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
