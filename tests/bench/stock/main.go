// Command stock is the benchmark's baseline where there is no crd2pulumi: Pulumi's own Go generator, on a schema
// with one type for each path. Usage: stock OUT IMPORT-PATH CRDS
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"

	gogen "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/internal/core"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/pschema"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

func main() {
	log.SetOutput(os.Stderr) // Pulumi's packages silence it.
	if len(os.Args) != 4 {
		log.Fatal("usage: stock OUT IMPORT-PATH CRDS")
	}
	if err := generate(os.Args[1], os.Args[2], os.Args[3]); err != nil {
		log.Fatal(err)
	}
}

func generate(out, importPath, crds string) error {
	sdk, err := gen.Load(context.Background(), &config.Config{Name: "stock", CRDs: []string{crds}}, gen.Options{})
	if err != nil {
		return err
	}
	language, err := json.Marshal(gogen.GoPackageInfo{ImportBasePath: importPath + "/stock"})
	if err != nil {
		return err
	}
	spec := schema.PackageSpec{
		Name: "stock", Types: map[string]schema.ComplexTypeSpec{}, Resources: map[string]schema.ResourceSpec{},
		Language: map[string]schema.RawMessage{"go": language},
	}
	for _, module := range sdk.Package.Modules {
		for _, r := range module.Resources {
			object := objectSpec(spec.Types, module.Path, r.Type)
			object.Properties["metadata"] = schema.PropertySpec{TypeSpec: typeSpec(spec.Types, "meta/v1", core.Metadata())}
			spec.Resources["stock:"+module.Path+":"+r.Name] = schema.ResourceSpec{ObjectTypeSpec: object, InputProperties: object.Properties}
		}
	}
	pkg, err := pschema.Bind(spec)
	if err != nil {
		return err
	}
	files, err := gogen.GeneratePackage("stock", pkg, nil)
	for name, data := range files {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(out, name)), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(out, name), data, 0o666); err != nil {
			return err
		}
	}
	return err
}

func objectSpec(types map[string]schema.ComplexTypeSpec, module string, t *model.Type) schema.ObjectTypeSpec {
	object := schema.ObjectTypeSpec{Type: "object", Properties: map[string]schema.PropertySpec{}}
	for _, f := range t.Fields {
		// The stock generator cannot take every wire name.
		object.Properties[f.GoName] = schema.PropertySpec{Description: f.Description, TypeSpec: typeSpec(types, module, f.Type)}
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
		token := fmt.Sprintf("stock:%s:%s", module, t.Name)
		types[token] = schema.ComplexTypeSpec{ObjectTypeSpec: objectSpec(types, module, t)}
		return schema.TypeSpec{Ref: "#/types/" + token}
	default:
		return schema.TypeSpec{Type: t.Kind.String()}
	}
}
