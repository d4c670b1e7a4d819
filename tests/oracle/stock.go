// Package oracle runs Pulumi's own generators on our schema: to check our Go API against theirs, and to check that
// the schema serves other languages.
package oracle

import (
	gogen "github.com/pulumi/pulumi/pkg/v3/codegen/go"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/pschema"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// StockGo returns the files that Pulumi's Go generator writes for the schema of pkg. Their paths and imports start
// with the name of its root package.
func StockGo(pkg *model.Package) (map[string][]byte, error) {
	bound, err := pschema.Bind(pschema.Spec(pkg))
	if err != nil {
		return nil, err
	}
	return gogen.GeneratePackage("oracle", bound, nil)
}

// Unshare changes pkg so that its schema has a type for each path of each resource, and no core type but the
// metadata, as a generator that shares nothing would have it. The chart is dropped.
func Unshare(pkg *model.Package) {
	pkg.Chart = nil
	for _, module := range pkg.Modules {
		for _, r := range module.Resources {
			unshare(r.Type.Fields, module)
		}
	}
}

func unshare(fields []*model.Field, module *model.Module) {
	for _, f := range fields {
		// A reader or an override may have set a core type, whose fields have no paths of their own.
		if t := f.Type.Leaf(); t.Kind == model.Object && t.Name != "" && (!t.Shape.IsCore() || t.Name != t.Shape.Name) {
			t.Shape = &model.Shape{Name: t.Name, Module: module, Type: t, Uses: []model.Path{{Field: f}}}
			unshare(t.Fields, module)
		}
	}
}
