package gate

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/templates/go/wire"
)

// WaitForAnnotation makes the Kubernetes provider wait for conditions after a write.
const WaitForAnnotation = "pulumi.com/waitFor"

// Guard gives one resource its edge, its hook and its turn in the queue.
type Guard struct {
	// Conditions are those of the resource's Settings, and Deadline is the one in force.
	Conditions []string
	Deadline   time.Duration

	run         *run
	token, name string
	res         pulumi.Resource
	options     *pulumi.ResourceOptions
	installs    func() []*install
	// isPart marks a child of an install. It takes no turn in the queue, where others may be waiting for it.
	isPart bool
}

// Attach prepares the guard of a resource that is about to be registered with opts.
func Attach(ctx *pulumi.Context, token, name string, res pulumi.Resource, opts []pulumi.ResourceOption) (*Guard, error) {
	r, err := runOf(ctx)
	if err != nil {
		return nil, err
	}
	options, err := pulumi.NewResourceOptions(opts...)
	if err != nil {
		return nil, err
	}
	settings := settingsOf(options)
	g := &Guard{Conditions: settings.Conditions, Deadline: r.defaultDeadline(), run: r, token: token, name: name, res: res, options: options}
	if settings.Deadline != nil {
		g.Deadline = *settings.Deadline
	}
	earlier := r.declaredInstalls()
	g.installs = sync.OnceValue(func() []*install {
		if settings.BeforeInstall {
			return nil
		}
		return g.findInstalls(earlier)
	})
	return g, nil
}

// Option returns what to register the resource with, after all of the caller's own options.
func (g *Guard) Option(props pulumi.Input) pulumi.ResourceOption { return g.option(props, false) }

func (g *Guard) option(props pulumi.Input, foreign bool) pulumi.ResourceOption {
	// Pulumi waits for the parent and then for each dependency in turn, so the queue comes last.
	opts := []pulumi.ResourceOption{pulumi.DependsOnInputs(step{g.run, g.edge})}
	if _, custom := g.res.(pulumi.CustomResource); custom {
		opts = append(opts, pulumi.DependsOnInputs(step{g.run, func() ([]pulumi.Resource, error) { return nil, g.awaitTurn(props, foreign) }}))
	}
	if g.options.Hooks == nil || !slices.Contains(g.options.Hooks.OnError, g.run.hook) {
		opts = append(opts, g.run.hookOption())
	}
	return pulumi.Composite(opts...)
}

// PartOf returns the options of a child of an install, which has the component's deadline and no edge to that install.
func PartOf(ctx *pulumi.Context, component *pulumi.ResourceOptions, token, name string, res pulumi.Resource, props pulumi.Input, opts []pulumi.ResourceOption) ([]pulumi.ResourceOption, error) {
	if deadline := settingsOf(component).Deadline; deadline != nil {
		opts = append(opts, Option(func(s *Settings) { s.Deadline = deadline }))
	}
	if component.Hooks != nil && slices.ContainsFunc(component.Hooks.OnError, func(h *pulumi.ErrorHook) bool { return strings.HasPrefix(h.Name, hookPrefix) }) {
		return opts, nil // The component has another SDK's Gate, which reaches its children.
	}
	g, err := Attach(ctx, token, name, res, opts)
	if err != nil {
		return nil, err
	}
	g.installs, g.isPart = func() []*install { return nil }, true
	return append(opts, g.option(props, true)), nil
}

// Foreign returns the guard as an option for a resource of another package. A component passes it on to the
// children that the program declares.
func Foreign(ctx *pulumi.Context) pulumi.ResourceOption {
	r, err := runOf(ctx)
	if err != nil {
		return failing(err)
	}
	attach := func(args *pulumi.ResourceTransformationArgs) *pulumi.ResourceTransformationResult {
		if _, custom := args.Resource.(pulumi.CustomResource); custom && !strings.HasPrefix(args.Type, "kubernetes:") {
			return nil
		}
		var added pulumi.ResourceOption
		switch g, err := Attach(ctx, args.Type, args.Name, args.Resource, args.Opts); {
		case err != nil:
			added = failing(err)
		case slices.ContainsFunc(g.options.DependsOnInputs, r.owns):
			return nil
		case len(g.Conditions) > 0 && !slices.ContainsFunc(g.options.DependsOnInputs, isGuarded):
			added = failing(errors.New("WaitFor suits generated resources only; give " + args.Name + " the annotation " + WaitForAnnotation))
		default:
			added = g.option(args.Props, true)
		}
		return &pulumi.ResourceTransformationResult{Props: args.Props, Opts: append(slices.Clip(args.Opts), added)}
	}
	// Pulumi gives each transformation the caller's own options, so a later one would drop what this one adds. The
	// hook is therefore also given directly.
	return pulumi.Composite(r.hookOption(), pulumi.Transformations([]pulumi.ResourceTransformation{attach}))
}

// awaitTurn joins the queue, but only once the resource's inputs and provider have resolved. If it joined earlier, it
// could take the turn of the very resource that those come from.
func (g *Guard) awaitTurn(props pulumi.Input, foreign bool) error {
	provider := ProviderOf(g.res)
	pending := []any{g.options.ReplacementTrigger}
	for _, other := range append([]pulumi.Resource{provider, g.options.DeletedWith}, g.options.ReplaceWith...) {
		if other != nil {
			pending = append(pending, other.URN())
		}
	}
	// Pulumi waits for the same outputs next, and reports their errors in its own words.
	_, _, _ = wire.Resolve(g.run.ctx.Context(), pending)
	inputs, _, _ := wire.Resolve(g.run.ctx.Context(), props)
	_, awaits := resource.PropertyPath{"metadata", "annotations", WaitForAnnotation}.Get(inputs)

	urn, err := g.urn()
	if err != nil {
		return err
	}
	t := g.run.queue.issue(groupKey{provider: provider, token: g.token, deadline: g.Deadline, unordered: foreign || awaits})
	t.probe = g.probe(inputs)
	if g.isPart {
		g.run.track(urn, t)
		return nil
	}
	t.group.kindAwaited.Do(func() { g.awaitKind(t) })
	g.run.queue.enter(t)
	g.run.track(urn, t)
	go func() {
		_, _, err := wire.Resolve(g.run.ctx.Context(), g.res.URN())
		g.run.track(urn, nil)
		g.run.queue.leave(t, err == nil)
	}()
	return nil
}

// urn works out the URN by which the hook will hear of the resource. The engine tells it only afterwards.
func (g *Guard) urn() (pulumi.URN, error) {
	var parent pulumi.StringInput
	if p := g.options.Parent; p != nil && p.URN().OutputState != nil {
		parent = p.URN().ToStringOutput()
	}
	ctx := g.run.ctx
	urn, _, err := wire.Resolve(ctx.Context(), pulumi.CreateURN(
		pulumi.String(g.name), pulumi.String(g.token), parent, pulumi.String(ctx.Project()), pulumi.String(ctx.Stack())))
	text, _ := urn.V.(string)
	return pulumi.URN(text), err
}

// step holds a resource back without blocking its constructor. To Pulumi it is a list of dependencies, which it
// awaits in the background, after it has set the resource's provider and outputs and before the engine hears of it.
type step struct {
	run     *run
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

func (r *run) owns(input pulumi.ResourceArrayInput) bool {
	s, ok := input.(step)
	return ok && s.run == r
}

// failing returns an option that fails its resource.
func failing(err error) pulumi.ResourceOption {
	return pulumi.DependsOnInputs(step{compute: func() ([]pulumi.Resource, error) { return nil, err }})
}
