// Package python emits the Pulumi Python SDK. Start at [Emit].
package python

import (
	"cmp"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Options configure [Emit].
type Options struct {
	// Package is the name that programs import.
	Package string
}

// PackageName returns the name by which programs import the SDK.
func PackageName(pkg *model.Package, options Options) string {
	return cmp.Or(options.Package, "pulumi_"+strings.NewReplacer("-", "_", ".", "_").Replace(strings.ToLower(pkg.Name)))
}

// Emit returns the files of the package for pkg.
func Emit(pkg *model.Package, options Options) ([]fileset.File, error) {
	return []fileset.File{{Path: PackageName(pkg, options) + "/py.typed"}}, nil
}
