package pschema

import (
	"context"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// onePackage answers the binder's requests for the Kubernetes schema without starting its plugin.
type onePackage struct{ pkg *schema.Package }

func (l onePackage) LoadPackage(string, *semver.Version) (*schema.Package, error) { return l.pkg, nil }

func (l onePackage) LoadPackageV2(context.Context, *schema.PackageDescriptor) (*schema.Package, error) {
	return l.pkg, nil
}
