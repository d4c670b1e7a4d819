// Package install is the body of an SDK's components: [Chart] installs its Helm chart, and [CRDs] the CRDs that no
// chart brings. Each reads the cluster through the Kubernetes provider (survey.go), asks package decide what it may
// write, and registers that as its children (patches.go, release.go, deletion.go).
package install

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/utilities"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/templates/go/decide"
	"github.com/crd2sdk/crd2sdk/templates/go/gate"
	"github.com/crd2sdk/crd2sdk/templates/go/stack"
	"github.com/crd2sdk/crd2sdk/templates/go/wire"
)

// installation is one component in one run.
type installation struct {
	ctx       *pulumi.Context
	assets    fs.FS
	plan      *decide.Plan
	name      string
	component pulumi.ComponentResource
	given     *pulumi.ResourceOptions
	state     stack.State
	// started closes when the component's arguments have resolved.
	started chan struct{}

	// These are set by prepare, once the component has been registered.
	provider providerSettings
	history  *history
	// hasSecretValues says that the chart is given a secret.
	hasSecretValues bool

	mu sync.Mutex
	// unlock has the CRDs that no other install of this run may look at yet.
	unlock map[string]func()
	// next is what the next run must know.
	next record
}

// child is a release or a patch.
type child struct {
	pulumi.CustomResourceState

	Status        wire.Untyped `pulumi:"status"`
	ResourceNames wire.Untyped `pulumi:"resourceNames"`
}

// outcome is what a component has registered.
type outcome struct {
	// children are those that the SDK's resources depend on.
	children []pulumi.Resource
	forecast forecast
}

// Installed is a component that has been registered.
type Installed struct {
	*gate.Install
	// Status is that of a chart's release.
	Status pulumi.Output
}

// Chart registers component and its Helm release. values holds the typed values, and helmOptions, which may be nil,
// the options of the release: as a struct, an output of one, or a map by their names on the wire.
func Chart(ctx *pulumi.Context, assets fs.FS, name string, values, helmOptions any, component pulumi.ComponentResource, opts []pulumi.ResourceOption) (*Installed, error) {
	in, err := begin(ctx, assets, name, component, opts, func(p *decide.Plan) string { return p.Token })
	if err != nil {
		return nil, err
	}
	args := newArguments(ctx, values, helmOptions)
	surveyed := prepared(in, func() (*chartSurvey, error) { return in.beforeRelease(args) })
	// The release is registered at once, with inputs that wait. DependsOn(component) finds only the children that exist.
	release, err := in.registerRelease(args, surveyed)
	if err != nil {
		return nil, err
	}
	done := sync.OnceValues(func() (*outcome, error) {
		defer in.unlockCRDs(func(string) bool { return true })
		s, err := surveyed()
		if err != nil {
			return nil, err
		}
		return s.afterRelease(release)
	})
	install, err := in.declare(done)
	if err != nil {
		return nil, err
	}
	return &Installed{install, release.Status}, ctx.RegisterResourceOutputs(component, pulumi.Map{"status": release.Status, recordKey: in.recordOnce(done)})
}

// CRDOptions are the arguments of [CRDs].
type CRDOptions struct {
	DeleteCrds    bool                    `pulumi:"deleteCrds"`
	ExcludeCrds   pulumi.StringArrayInput `pulumi:"excludeCrds"`
	OverwriteCrds pulumi.StringArrayInput `pulumi:"overwriteCrds"`
}

// CRDs registers component, and applies the CRDs that the SDK's chart, if it has one, does not ship.
// options are [CRDOptions], or an input with the same keys.
func CRDs(ctx *pulumi.Context, assets fs.FS, name string, options any, component pulumi.ComponentResource, opts []pulumi.ResourceOption) (*Installed, error) {
	in, err := begin(ctx, assets, name, component, opts, func(p *decide.Plan) string { return p.CRDsToken })
	if err != nil {
		return nil, err
	}
	options = wire.Snapshot(options)
	done := prepared(in, func() (*outcome, error) { return in.installCRDs(options) })
	install, err := in.declare(done)
	if err := errors.Join(err, in.holdDependants(done)); err != nil {
		return nil, err
	}
	return &Installed{Install: install}, ctx.RegisterResourceOutputs(component, pulumi.Map{recordKey: in.recordOnce(done)})
}

func begin(ctx *pulumi.Context, assets fs.FS, name string, component pulumi.ComponentResource, opts []pulumi.ResourceOption, token func(*decide.Plan) string) (*installation, error) {
	assets, err := fs.Sub(assets, "internal/assets")
	if err != nil {
		return nil, err
	}
	in := &installation{ctx: ctx, assets: assets, name: name, component: component, started: make(chan struct{}), unlock: map[string]func(){}}
	if in.plan, err = decide.ReadPlan(assets); err != nil {
		return nil, err
	}
	if in.given, err = pulumi.NewResourceOptions(opts...); err != nil {
		return nil, err
	}
	// The state is read now, before this run adds the component to it. If that fails, prepare asks again and fails the
	// whole run. An error from here could be dropped by the caller, and Pulumi would then delete the release.
	in.state, _ = stack.Saved(ctx)
	stack.Claim(ctx, token(in.plan)+" "+name)
	return in, ctx.RegisterComponentResource(token(in.plan), name, component, opts...)
}

// prepared returns a function that does a component's work once, when the component has been registered.
func prepared[T any](in *installation, work func() (*T, error)) func() (*T, error) {
	return sync.OnceValues(func() (result *T, err error) {
		if err = in.prepare(); err == nil {
			result, err = work()
		}
		if err != nil {
			in.unlockCRDs(func(string) bool { return true })
			return nil, fmt.Errorf("%s: %w", in.name, err)
		}
		return result, nil
	})
}

// declare has the SDK's resources wait for a component's work.
func (in *installation) declare(done func() (*outcome, error)) (*gate.Install, error) {
	install := &gate.Install{
		Started: in.started,
		Parts: func() ([]pulumi.Resource, error) {
			result, err := done()
			if err != nil {
				return nil, err
			}
			return result.children, nil
		},
		Misjudges: func(object resource.PropertyValue) bool {
			result, err := done()
			return err == nil && result.forecast.misjudges(object)
		},
	}
	return install, gate.Declare(in.ctx, in.component, install)
}

// later returns an output of what compute gives, which may block.
func later[T any](compute func() (T, error)) pulumi.Output {
	return pulumi.ToOutput(true).ApplyT(func(bool) (T, error) { return compute() })
}

func (in *installation) prepare() (err error) {
	urn, _, err := wire.Resolve(in.ctx.Context(), in.component.URN())
	if err != nil {
		return err
	}
	if _, err := stack.Saved(in.ctx); err != nil {
		return fmt.Errorf("cannot tell what this run would replace or delete: %w", err)
	}
	if in.provider, err = in.readProvider(); err != nil {
		return err
	}
	in.history, err = in.readHistory(resource.URN(text(urn)))
	return err
}

// register adds a child, whose name is the component's with a role.
func (in *installation) register(token, role string, inputs pulumi.Map, opts ...pulumi.ResourceOption) (*child, error) {
	c := new(child)
	return c, in.ctx.RegisterResource(token, in.name+"-"+role, inputs, c, in.childOptions(opts...)...)
}

// registerGated is register for a child that another operator may have to admit.
func (in *installation) registerGated(token, role string, inputs pulumi.Map, opts ...pulumi.ResourceOption) (*child, error) {
	c, name := new(child), in.name+"-"+role
	opts, err := gate.PartOf(in.ctx, in.given, token, name, c, inputs, in.childOptions(opts...))
	if err != nil {
		return nil, err
	}
	return c, in.ctx.RegisterResource(token, name, inputs, c, opts...)
}

func (in *installation) childOptions(opts ...pulumi.ResourceOption) []pulumi.ResourceOption {
	return append(utilities.PkgResourceDefaultOpts(opts), pulumi.Parent(in.component), in.version())
}

// version chooses the default Kubernetes provider: that of the program's own package, which the plugin is told.
func (in *installation) version() pulumi.ResourceOrInvokeOption {
	defaults, _ := pulumi.NewResourceOptions(utilities.PkgResourceDefaultOpts(nil)...) // Those options cannot clash.
	return pulumi.Version(cmp.Or(in.given.Version, defaults.Version))
}

// await waits until children have been registered, and returns the error of the first that failed.
func (in *installation) await(children ...pulumi.Resource) error {
	for _, c := range children {
		if _, _, err := wire.Resolve(in.ctx.Context(), c.URN()); err != nil {
			return err
		}
	}
	return nil
}

func (in *installation) warn(format string, args ...any) {
	_ = in.ctx.Log.Warn(fmt.Sprintf(format, args...), &pulumi.LogArgs{Resource: in.component})
}

// tokenOf returns the provider's type for a kind.
func tokenOf(apiVersion, kind string) string {
	if !strings.Contains(apiVersion, "/") {
		apiVersion = "core/" + apiVersion
	}
	return "kubernetes:" + apiVersion + ":" + kind
}
