package custom

import (
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/utilities"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// Exists reports whether the cluster has a custom resource.
func Exists(ctx *pulumi.Context, apiVersion, kind string, id pulumi.StringInput, opts []pulumi.ResourceOption) pulumi.BoolOutput {
	return ctx.ExistsResource(token(apiVersion, kind), id, nil, "", utilities.PkgResourceDefaultOpts(opts)...)
}
