// Package stock feeds Pulumi's own generators: with the schema file that crd2sdk writes, and with one that has a
// type for each path, as a generator that shares nothing would make it.
package stock

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	gogen "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Schema returns cfg's model, and its schema file as `pulumi package gen-sdk` reads it. It writes that file in dir.
func Schema(ctx context.Context, cfg config.Config, dir string) (*model.Package, *schema.Package, error) {
	cfg.Schema.Out = filepath.Join(dir, "schema.json")
	result, err := gen.Generate(ctx, &cfg, gen.Options{})
	if err != nil {
		return nil, nil, err
	}
	var spec schema.PackageSpec
	data, err := os.ReadFile(cfg.Schema.Out)
	if err = errors.Join(err, json.Unmarshal(data, &spec)); err != nil {
		return nil, nil, err
	}
	bound, err := bind(spec)
	return result.Package, bound, err
}

func bind(spec schema.PackageSpec) (*schema.Package, error) {
	bound, problems, err := schema.BindSpec(spec, schema.NewNullLoader(), schema.ValidationOptions{})
	if err == nil && problems.HasErrors() {
		err = problems
	}
	return bound, err
}

// PerPath returns the resources of pkg with a type for each path. Go files for it start with "stock/", and import
// one another below importPath.
func PerPath(pkg *model.Package, importPath string) (*schema.Package, error) {
	language, err := json.Marshal(gogen.GoPackageInfo{ImportBasePath: importPath + "/stock", GenerateResourceContainerTypes: true})
	if err != nil {
		return nil, err
	}
	spec := schema.PackageSpec{
		Name: "stock", Types: map[string]schema.ComplexTypeSpec{}, Resources: map[string]schema.ResourceSpec{},
		Language: map[string]schema.RawMessage{"go": language},
	}
	for _, module := range pkg.Modules {
		for _, r := range module.Resources {
			inputs := objectSpec(spec.Types, module.Path, r.Inputs)
			spec.Resources["stock:"+module.Path+":"+r.Name] = schema.ResourceSpec{
				ObjectTypeSpec: objectSpec(spec.Types, module.Path, r.Outputs), InputProperties: inputs.Properties, RequiredInputs: inputs.Required,
			}
		}
	}
	return bind(spec)
}

func objectSpec(types map[string]schema.ComplexTypeSpec, module string, fields []*model.Field) schema.ObjectTypeSpec {
	object := schema.ObjectTypeSpec{Type: "object", Properties: map[string]schema.PropertySpec{}}
	for _, f := range fields {
		// The stock generator cannot take every wire name.
		object.Properties[f.GoName] = schema.PropertySpec{Description: f.Description, TypeSpec: typeSpec(types, module, f.Type)}
		if f.Required {
			object.Required = append(object.Required, f.GoName)
		}
	}
	return object
}

func typeSpec(types map[string]schema.ComplexTypeSpec, module string, t *model.Type) schema.TypeSpec {
	switch t.Kind {
	case model.Any:
		return schema.TypeSpec{Ref: "pulumi.json#/Any"}
	case model.List:
		return schema.TypeSpec{Type: "array", Items: new(typeSpec(types, module, t.Elem))}
	case model.Map:
		return schema.TypeSpec{Type: "object", AdditionalProperties: new(typeSpec(types, module, t.Elem))}
	case model.Object:
		// A resource's own metadata has no path, and so no name but that of its core type.
		if t.Shape.IsCore() && t == t.Shape.Type {
			module = t.Shape.Module.Path
		}
		token := fmt.Sprintf("stock:%s:%s", module, t.Name)
		types[token] = schema.ComplexTypeSpec{ObjectTypeSpec: objectSpec(types, module, t.Fields)}
		return schema.TypeSpec{Ref: "#/types/" + token}
	default:
		return schema.TypeSpec{Type: t.Kind.String()}
	}
}
