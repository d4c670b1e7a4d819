// Package install is the body of an SDK's components: [Chart] installs its Helm chart, and [CRDs] the CRDs that no
// chart brings. Both follow the plan in the SDK's assets, and neither deletes a CRD unless it is told to.
package install

import (
	"fmt"
	"io/fs"
	"slices"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/utilities"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/templates/go/gate"
	"github.com/crd2sdk/crd2sdk/templates/go/wire"
)

// installation is one component.
type installation struct {
	ctx       *pulumi.Context
	assets    fs.FS
	plan      *plan
	name      string
	component pulumi.ComponentResource
	// history waits for what the stack held before this run.
	history func() *history
}

// child is a release or a CRD. Its status is unknown in a preview in which it changes.
type child struct {
	pulumi.CustomResourceState

	Status        wire.Untyped `pulumi:"status"`
	Metadata      wire.Untyped `pulumi:"metadata"`
	ResourceNames wire.Untyped `pulumi:"resourceNames"`
}

// Chart registers component and its Helm release, and returns the release's status.
// values holds the typed values, and helmOptions, which may be nil, the options of the release.
func Chart(ctx *pulumi.Context, assets fs.FS, name string, values, helmOptions any, component pulumi.ComponentResource, opts []pulumi.ResourceOption) (pulumi.Output, error) {
	in, err := begin(ctx, assets, name, component, opts, func(p *plan) string { return p.Token })
	if err != nil {
		return nil, err
	}
	args := newArguments(ctx, values, helmOptions)
	decided := background(ctx, func() (*release, error) { return in.decide(args) })
	applied := background(ctx, func() ([]*child, error) {
		r, err := decided()
		if err != nil {
			return nil, err
		}
		return in.apply(r.applied)
	})
	crds := background(ctx, func() ([]*child, error) {
		children, err := applied()
		if err != nil {
			return nil, err
		}
		r, _ := decided()
		adopted, err := in.adopt(r)
		return slices.Concat(children, adopted), err
	})

	// A release's cluster-wide objects would clash with those of its replacement.
	options := []pulumi.ResourceOption{pulumi.DependsOnInputs(resources(ctx, crds)), pulumi.DeleteBeforeReplace(true)}
	if args.unnamed() {
		options = append(options, pulumi.IgnoreChanges([]string{"name"}))
	}
	helm, err := in.register(releaseType, "helm", args.inputs(decided), options...)
	if err != nil {
		return nil, err
	}

	all := background(ctx, func() ([]*child, error) {
		before, err := crds()
		if err != nil {
			return nil, err
		}
		r, _ := decided()
		var doomed []string
		if r.deleteCRDs {
			doomed = slices.Concat(r.applied, in.renderedBy(helm, r))
		}
		return in.arrangeDeletion(doomed, append(slices.Clip(before), helm))
	})
	changing := func() ([]*child, error) {
		children, err := applied()
		return append(slices.Clip(children), helm), err
	}
	if err := in.finish(all, changing); err != nil {
		return nil, err
	}
	// This output tells later runs that the release can be replaced. It is saved only once the release is in place.
	kept := helm.URN().ApplyT(func(pulumi.URN) bool { return true })
	return helm.Status, ctx.RegisterResourceOutputs(component, pulumi.Map{"status": helm.Status, "crdsKept": kept})
}

// CRDs registers component, and applies the CRDs that the SDK's chart, if it has one, does not ship.
func CRDs(ctx *pulumi.Context, assets fs.FS, name string, deleteOnDestroy bool, component pulumi.ComponentResource, opts []pulumi.ResourceOption) error {
	in, err := begin(ctx, assets, name, component, opts, func(p *plan) string { return p.CRDsToken })
	if err != nil {
		return err
	}
	applied, err := in.apply(in.plan.Extra)
	if err != nil {
		return err
	}
	var doomed []string
	if deleteOnDestroy {
		doomed = in.plan.Extra
	}
	all := background(ctx, func() ([]*child, error) { return in.arrangeDeletion(doomed, applied) })
	if err := in.finish(all, func() ([]*child, error) { return applied, nil }); err != nil {
		return err
	}
	return ctx.RegisterResourceOutputs(component, pulumi.Map{})
}

func begin(ctx *pulumi.Context, assets fs.FS, name string, component pulumi.ComponentResource, opts []pulumi.ResourceOption, token func(*plan) string) (*installation, error) {
	plan, err := readPlan(assets)
	if err != nil {
		return nil, err
	}
	if err := ctx.RegisterComponentResource(token(plan), name, component, opts...); err != nil {
		return nil, err
	}
	options, err := pulumi.NewResourceOptions(opts...)
	if err != nil {
		return nil, err
	}
	in := &installation{ctx: ctx, assets: assets, plan: plan, name: name, component: component}
	read := background(ctx, func() (*history, error) { return in.readHistory(len(options.Aliases) > 0), nil })
	in.history = func() *history { h, _ := read(); return h }
	return in, nil
}

// finish tells the SDK's resources to follow all the children, and which of them can change a CRD's schema.
func (in *installation) finish(all, changing func() ([]*child, error)) error {
	outcome := wire.Defer(in.ctx, func() (resource.PropertyValue, []pulumi.Resource, error) {
		children, err := changing()
		for _, c := range children {
			if status := in.await(c.Status); status.IsComputed() {
				return status, nil, nil
			}
		}
		return resource.NewProperty(true), nil, err
	})
	return gate.Install(in.ctx, in.component, resources(in.ctx, all), outcome)
}

// register adds a child, whose name is the component's with a role.
func (in *installation) register(token, role string, inputs pulumi.Map, opts ...pulumi.ResourceOption) (*child, error) {
	var c child
	return &c, in.ctx.RegisterResource(token, in.name+"-"+role, inputs, &c, in.options(opts...)...)
}

func (in *installation) options(opts ...pulumi.ResourceOption) []pulumi.ResourceOption {
	return utilities.PkgResourceDefaultOpts(append(opts, pulumi.Parent(in.component)))
}

// exists asks the cluster for an object. Where it cannot tell, as in a preview with no cluster yet, it says no.
func (in *installation) exists(token, id string) bool {
	return !in.ctx.RunningWithMocks() && isTrue(in.await(in.ctx.ExistsResource(token, pulumi.String(id), nil, "", in.options()...)))
}

// await returns an output's value, or null if it failed: the engine reports that.
func (in *installation) await(output pulumi.Output) resource.PropertyValue {
	value, _, _ := wire.Resolve(in.ctx.Context(), output)
	return wire.Reveal(value)
}

func (in *installation) warn(format string, args ...any) {
	_ = in.ctx.Log.Warn(fmt.Sprintf(format, args...), &pulumi.LogArgs{Resource: in.component})
}

func (in *installation) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %s", in.name, fmt.Sprintf(format, args...))
}

// background starts work that the program will not end without, and returns a function that waits for its result.
func background[T any](ctx *pulumi.Context, work func() (T, error)) func() (T, error) {
	var result T
	var err error
	done := make(chan struct{})
	_, resolve, _ := ctx.NewOutput()
	go func() {
		result, err = work()
		close(done)
		resolve(true)
	}()
	return func() (T, error) {
		<-done
		return result, err
	}
}

func resources(ctx *pulumi.Context, children func() ([]*child, error)) pulumi.ResourceArrayOutput {
	started, resolve, _ := ctx.NewOutput()
	resolve(true)
	return started.ApplyT(func(any) (list []pulumi.Resource, err error) {
		found, err := children()
		for _, c := range found {
			list = append(list, c)
		}
		return list, err
	}).(pulumi.ResourceArrayOutput)
}
