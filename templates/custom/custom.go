// Package custom is the body of every generated constructor and getter.
package custom

import (
	"fmt"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/utilities"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/templates/wire"
)

// Register creates a custom resource. args is a pointer to the kind's arguments, and is never nil.
func Register(ctx *pulumi.Context, apiVersion, kind, name string, args any, res pulumi.CustomResource, opts []pulumi.ResourceOption) error {
	if err := wire.Check(args); err != nil {
		return fmt.Errorf("%s %q: %w", kind, name, err)
	}
	props := wire.Props(ctx, args)
	props["apiVersion"], props["kind"] = pulumi.String(apiVersion), pulumi.String(kind)
	if err := ctx.RegisterResource(token(apiVersion, kind), name, props, res, utilities.PkgResourceDefaultOpts(opts)...); err != nil {
		return err
	}
	wire.Bind(res)
	return nil
}

// Get reads an existing custom resource.
func Get(ctx *pulumi.Context, apiVersion, kind, name string, id pulumi.IDInput, res pulumi.CustomResource, opts []pulumi.ResourceOption) error {
	if err := ctx.ReadResource(token(apiVersion, kind), name, id, nil, res, utilities.PkgResourceDefaultOpts(opts)...); err != nil {
		return err
	}
	wire.Bind(res)
	return nil
}

func token(apiVersion, kind string) string { return "kubernetes:" + apiVersion + ":" + kind }
