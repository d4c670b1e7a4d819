package gate

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/templates/go/wire"
)

// Attachment puts a [Guard] on a resource of a Go program, in the form of options.
type Attachment struct {
	*Guard
	// Conditions are those of the resource's Settings.
	Conditions []string

	res     pulumi.Resource
	options *pulumi.ResourceOptions
	// isPart marks a child of an install. It takes no turn in the queue, where others may be waiting for it.
	isPart bool
}

// Attach prepares the guard of a resource that is about to be registered with opts.
func Attach(ctx *pulumi.Context, token, name string, res pulumi.Resource, opts []pulumi.ResourceOption) (*Attachment, error) {
	r, err := RunOf(ctx)
	if err != nil {
		return nil, err
	}
	options, err := pulumi.NewResourceOptions(opts...)
	if err != nil {
		return nil, err
	}
	settings := settingsOf(options)
	a := &Attachment{Conditions: settings.Conditions, res: res, options: options}
	earlier, _ := r.snapshot()
	a.Guard = r.Guard(Subject{
		Token: token, Name: name, URN: sync.OnceValues(a.urn), Version: options.Version, DownloadURL: options.PluginDownloadURL,
		Provider: func() (Cluster, pulumi.ProviderResource) { return ProviderOf(res), ProviderOf(res) },
	}, settings, len(earlier))
	return a, nil
}

// Declare adds an install of a Go program to its run. owner has been registered, and gives it its name and cluster.
func Declare(ctx *pulumi.Context, owner pulumi.Resource, i *Install) error {
	r, err := RunOf(ctx)
	if err != nil {
		return err
	}
	i.Token, i.Name, i.Cluster = owner.PulumiResourceType(), owner.PulumiResourceName(), ProviderOf(owner)
	parts := i.Parts
	i.Parts = func() ([]pulumi.Resource, error) {
		resources, err := parts()
		for _, part := range resources {
			// A part that failed fails its dependants when Pulumi follows the edge.
			_, _, _ = wire.Resolve(ctx.Context(), part.URN())
		}
		return resources, err
	}
	r.Add(i)
	return nil
}

// ProviderOf returns a registered resource's Kubernetes provider, or nil for the default one.
func ProviderOf(res pulumi.Resource) pulumi.ProviderResource {
	state, ok := res.(interface {
		GetProvider(token string) pulumi.ProviderResource
	})
	if !ok {
		return nil
	}
	return state.GetProvider("kubernetes::")
}

// Option returns what to register the resource with, after all of the caller's own options.
func (a *Attachment) Option(props pulumi.Input) pulumi.ResourceOption { return a.option(props, false) }

func (a *Attachment) option(props pulumi.Input, foreign bool) pulumi.ResourceOption {
	// Pulumi waits for the parent and then for each dependency in turn, so the queue comes last.
	opts := []pulumi.ResourceOption{pulumi.DependsOnInputs(step{a.run, a.Edge})}
	if _, custom := a.res.(pulumi.CustomResource); custom {
		opts = append(opts, pulumi.DependsOnInputs(step{a.run, func() ([]pulumi.Resource, error) { return nil, a.awaitTurn(props, foreign) }}))
	}
	if a.options.Hooks == nil || !slices.Contains(a.options.Hooks.OnError, a.run.hook) {
		opts = append(opts, a.run.hookOption())
	}
	return pulumi.Composite(opts...)
}

// PartOf returns the options of a child of an install, which has the component's deadline and no edge to that install.
func PartOf(ctx *pulumi.Context, component *pulumi.ResourceOptions, token, name string, res pulumi.Resource, props pulumi.Input, opts []pulumi.ResourceOption) ([]pulumi.ResourceOption, error) {
	if deadline := settingsOf(component).Deadline; deadline != nil {
		opts = append(opts, Option(func(s *Settings) { s.Deadline = deadline }))
	}
	if hooks := gateHooks(component); len(hooks) > 0 {
		// The component has another SDK's Gate. Its transformation reaches the children, unless it is in another process.
		if len(component.Transformations) == 0 {
			opts = append(opts, pulumi.DependsOn(component.DependsOn), pulumi.ResourceHooks(&pulumi.ResourceHookBinding{OnError: hooks}))
		}
		return opts, nil
	}
	a, err := Attach(ctx, token, name, res, opts)
	if err != nil {
		return nil, err
	}
	a.installs, a.isPart = func() []*Install { return nil }, true
	return append(opts, a.option(props, true)), nil
}

func gateHooks(options *pulumi.ResourceOptions) []*pulumi.ErrorHook {
	if options.Hooks == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(options.Hooks.OnError), func(h *pulumi.ErrorHook) bool { return !strings.HasPrefix(h.Name, HookPrefix) })
}

// Foreign returns the guard as an option for a resource of another package. A component passes it on to the
// children that the program declares.
func Foreign(ctx *pulumi.Context) pulumi.ResourceOption {
	r, err := RunOf(ctx)
	if err != nil {
		return failing(err)
	}
	attach := func(args *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
		if _, custom := args.Resource.(pulumi.CustomResource); custom && !strings.HasPrefix(args.Type, "kubernetes:") {
			return nil
		}
		var added pulumi.ResourceOption
		switch a, err := Attach(ctx, args.Type, args.Name, args.Resource, args.Opts); {
		case err != nil:
			added = failing(err)
		case slices.ContainsFunc(a.options.DependsOnInputs, r.owns):
			return nil
		case len(a.Conditions) > 0 && !slices.ContainsFunc(a.options.DependsOnInputs, isGuarded):
			added = failing(errors.New("WaitFor suits generated resources only; give " + args.Name + " the annotation " + WaitForAnnotation))
		default:
			added = a.option(args.Props, true)
		}
		return &pulumi.ResourceTransformationResult{Props: args.Props, Opts: append(slices.Clip(args.Opts), added)}
	}
	// Pulumi gives each transformation the caller's own options, so a later one would drop what this one adds. The
	// hook is therefore also given directly.
	return pulumi.Composite(r.hookOption(), pulumi.Transformations([]pulumi.ResourceTransformation{attach}))
}

// awaitTurn joins the queue once the resource's inputs and provider have resolved.
func (a *Attachment) awaitTurn(props pulumi.Input, foreign bool) error {
	ctx := a.run.ctx.Context()
	pending := []any{a.options.ReplacementTrigger}
	for _, other := range append([]pulumi.Resource{ProviderOf(a.res), a.options.DeletedWith}, a.options.ReplaceWith...) {
		if other != nil {
			pending = append(pending, other.URN())
		}
	}
	// Pulumi waits for the same outputs next, and reports their errors in its own words.
	_, _, _ = wire.Resolve(ctx, pending)
	inputs, _, _ := wire.Resolve(ctx, props)

	if a.isPart {
		urn, t, err := a.issue(inputs, foreign)
		a.run.track(urn, t)
		return err
	}
	leave, err := a.Enter(inputs, foreign)
	if err != nil {
		return err
	}
	go func() {
		_, _, err := wire.Resolve(ctx, a.res.URN())
		leave(err == nil)
	}()
	return nil
}

// urn works out the URN by which the hook will hear of the resource. The engine tells it only afterwards.
func (a *Attachment) urn() (pulumi.URN, error) {
	var parent pulumi.StringInput
	if p := a.options.Parent; p != nil && p.URN().OutputState != nil {
		parent = p.URN().ToStringOutput()
	}
	ctx := a.run.ctx
	urn, _, err := wire.Resolve(ctx.Context(), pulumi.CreateURN(
		pulumi.String(a.subject.Name), pulumi.String(a.subject.Token), parent, pulumi.String(ctx.Project()), pulumi.String(ctx.Stack())))
	text, _ := urn.V.(string)
	return pulumi.URN(text), err
}

// step holds a resource back without blocking its constructor. To Pulumi it is a list of dependencies, which it
// awaits in the background, after it has set the resource's provider and outputs and before the engine hears of it.
type step struct {
	run     *Run
	compute func() ([]pulumi.Resource, error)
}

func (step) ElementType() reflect.Type { return reflect.TypeFor[[]pulumi.Resource]() }

func (s step) ToResourceArrayOutput() pulumi.ResourceArrayOutput {
	return s.ToResourceArrayOutputWithContext(context.Background())
}

func (s step) ToResourceArrayOutputWithContext(ctx context.Context) pulumi.ResourceArrayOutput {
	compute := func(bool) ([]pulumi.Resource, error) { return s.compute() }
	return pulumi.ToOutputWithContext(ctx, true).ApplyT(compute).(pulumi.ResourceArrayOutput)
}

// GuardsReadiness lets another SDK's copy of this package recognise a step.
func (step) GuardsReadiness() {}

func isGuarded(input pulumi.ResourceArrayInput) bool {
	_, guarded := input.(interface{ GuardsReadiness() })
	return guarded
}

func (r *Run) owns(input pulumi.ResourceArrayInput) bool {
	s, ok := input.(step)
	return ok && s.run == r
}

// failing returns an option that fails its resource.
func failing(err error) pulumi.ResourceOption {
	return pulumi.DependsOnInputs(step{compute: func() ([]pulumi.Resource, error) { return nil, err }})
}
