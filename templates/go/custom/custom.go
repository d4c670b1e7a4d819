// Package custom is the body of every generated constructor and getter.
package custom

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/utilities"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/templates/go/gate"
	"github.com/crd2sdk/crd2sdk/templates/go/wire"
)

// Prepared has the arguments of Pulumi's RegisterResource, whose result must go to [Prepared.Done].
type Prepared struct {
	Token   string
	Props   pulumi.Map
	Options []pulumi.ResourceOption

	res        pulumi.CustomResource
	registered chan struct{}
}

// Done passes the error of the registration on.
func (p *Prepared) Done(err error) error {
	if close(p.registered); err == nil {
		wire.Bind(p.res)
	}
	return err
}

// Prepare readies a custom resource. args is a pointer to the kind's arguments, and is never nil.
// versions are the others that its CRD has.
func Prepare(ctx *pulumi.Context, apiVersion, kind, name string, args any, res pulumi.CustomResource, opts []pulumi.ResourceOption, versions ...string) (*Prepared, error) {
	if err := wire.Check(args); err != nil {
		return nil, fmt.Errorf("%s %q: %w", kind, name, err)
	}
	return prepare(ctx, apiVersion, kind, "", name, args, res, opts, versions)
}

// PreparePatch is [Prepare] for a resource that sets some fields of an object that exists. No field is required.
func PreparePatch(ctx *pulumi.Context, apiVersion, kind, name string, args any, res pulumi.CustomResource, opts []pulumi.ResourceOption, versions ...string) (*Prepared, error) {
	return prepare(ctx, apiVersion, kind, "Patch", name, args, res, opts, versions)
}

// prepare takes what the resource's type adds to the kind as suffix.
func prepare(ctx *pulumi.Context, apiVersion, kind, suffix, name string, args any, res pulumi.CustomResource, opts []pulumi.ResourceOption, versions []string) (*Prepared, error) {
	opts = utilities.PkgResourceDefaultOpts(opts)
	opts = append(opts, versionAliases(apiVersion, kind+suffix, versions, opts))
	guard, err := gate.Attach(ctx, token(apiVersion, kind+suffix), name, res, opts)
	if err != nil {
		return nil, fmt.Errorf("%s %q: %w", kind, name, err)
	}
	props := wire.Props(ctx, args)
	props["apiVersion"], props["kind"] = pulumi.String(apiVersion), pulumi.String(kind)
	if len(guard.Conditions) > 0 {
		props["metadata"] = withConditions(ctx, props["metadata"], guard.Conditions)
		// First, so that the caller's own timeouts win.
		limit := max(guard.Deadline, time.Second).String()
		opts = slices.Concat([]pulumi.ResourceOption{pulumi.Timeouts(&pulumi.CustomTimeouts{Create: limit, Update: limit})}, opts)
	}
	registered := make(chan struct{})
	if ctx.DryRun() && !ctx.RunningWithMocks() {
		object := maps.Clone(props)
		props["status"] = unknownIf(props["status"], func() bool {
			<-registered
			inputs, _, err := wire.Resolve(ctx.Context(), object)
			return err == nil && guard.Misjudged(inputs)
		})
	}
	return &Prepared{token(apiVersion, kind+suffix), props, append(opts, guard.Option(props)), res, registered}, nil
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

// withConditions adds the annotation that has the provider wait for conditions. The caller's own one wins.
func withConditions(ctx *pulumi.Context, metadata pulumi.Input, conditions []string) pulumi.Input {
	base := resource.NewPropertyValue(map[string]any{"annotations": map[string]any{gate.WaitForAnnotation: gate.WaitForValue(conditions)}})
	return wire.Defer(ctx, func() (resource.PropertyValue, []pulumi.Resource, error) {
		own, dependencies, err := wire.Resolve(ctx.Context(), metadata)
		if own.IsNull() {
			return base, dependencies, err
		}
		return wire.Merge(base, own), dependencies, err
	})
}

// unknownIf serves the preview of a run that also changes the install. The provider would try the resource on
// today's CRD and webhook, which the update is about to replace, but skips that if any input is unknown. The
// status is the one to give up: an unknown in the metadata would hide the name from dependants.
func unknownIf(status pulumi.Input, changes func() bool) pulumi.Input {
	return pulumi.ToOutput(true).ApplyT(func(bool) any {
		if changes() {
			return pulumi.UnsafeUnknownOutput(nil)
		}
		return status
	})
}
