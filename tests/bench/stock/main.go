// Command stock is the benchmark's baseline where there is no crd2pulumi: Pulumi's own Go generator, on a schema
// with one type for each path. Usage: stock OUT IMPORT-PATH CRDS
package main

import (
	"context"
	"log"
	"os"
	"path/filepath"

	gogen "github.com/pulumi/pulumi/pkg/v3/codegen/go"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/tests/internal/stock"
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
	pkg, err := stock.PerPath(sdk.Package, importPath)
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
