package gate

import (
	"fmt"
	"slices"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"

	"github.com/crd2sdk/crd2sdk/templates/go/stack"
	"github.com/crd2sdk/crd2sdk/templates/go/wire"
)

// install is a declared install of the operator.
type install struct {
	owner     pulumi.Resource
	parts     func() ([]pulumi.Resource, error)
	misjudges func(object resource.PropertyValue) bool
	// finished waits until the parts have been created. It gives up, and returns false, if the program stops making
	// requests first. That happens when the install depends on the very resource that is asking.
	finished func() bool
}

// Install declares that owner, which has been registered, installs the operator on its Kubernetes provider.
// This SDK's resources on that provider, whether declared before or after, will depend on parts.
// misjudges says, in a preview, whether today's cluster would wrongly refuse an object, because the install is about to change.
func Install(ctx *pulumi.Context, owner pulumi.Resource, parts func() ([]pulumi.Resource, error), misjudges func(resource.PropertyValue) bool) error {
	r, err := runOf(ctx)
	if err != nil {
		return err
	}
	i := &install{owner: owner, misjudges: misjudges}
	i.parts = sync.OnceValues(func() ([]pulumi.Resource, error) {
		resources, err := parts()
		for _, part := range resources {
			// A part that failed fails its dependants when Pulumi follows the edge.
			_, _ = internals.UnsafeAwaitOutput(ctx.Context(), part.URN())
		}
		return resources, err
	})
	i.finished = sync.OnceValue(func() bool {
		finished := unlessStalled(func() { _, _ = i.parts() })
		if !finished {
			_ = ctx.Log.Warn(fmt.Sprintf("The install %q seems to need a resource that waits for it, so the resources declared "+
				"before it go ahead without depending on it. Give the one that it needs the option readiness.BeforeInstall().",
				owner.PulumiResourceName()), nil)
		}
		return finished
	})
	r.mu.Lock()
	defer r.mu.Unlock()
	r.installs = append(r.installs, i)
	return nil
}

func (r *run) declaredInstalls() []*install {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clip(r.installs)
}

// findInstalls picks the resource's installs from those declared earlier or, failing that, later.
func (g *Guard) findInstalls(earlier []*install) []*install {
	unrelated := func(i *install) bool { return ProviderOf(i.owner) != ProviderOf(g.res) }
	found := slices.DeleteFunc(slices.Clone(earlier), unrelated)
	if len(found) == 0 {
		g.run.declared()
		// An install that was declared after the resource may take one of its outputs. An edge to it would be a cycle,
		// so it counts only if it finishes without the resource.
		found = slices.DeleteFunc(slices.Clone(g.run.declaredInstalls()), func(i *install) bool {
			return unrelated(i) || i.owner == g.res || !i.finished()
		})
	}
	// To depend on a component is to depend on its children, which a child cannot do.
	return slices.DeleteFunc(found, func(i *install) bool {
		parts, _ := i.parts()
		_, leaf := g.options.Parent.(pulumi.CustomResource)
		return !leaf && slices.Contains(parts, g.options.Parent)
	})
}

func (g *Guard) edge() (resources []pulumi.Resource, err error) {
	for _, i := range g.installs() {
		parts, err := i.parts()
		if err != nil {
			return nil, err
		}
		resources = append(resources, parts...)
	}
	return resources, nil
}

// Misjudged reports whether a preview would try the resource on today's cluster, and wrongly see it refused. object is
// its inputs. It blocks, and the resource must have been registered.
func (g *Guard) Misjudged(object resource.PropertyValue) bool {
	if !slices.ContainsFunc(g.installs(), func(i *install) bool { return i.misjudges(object) }) {
		return false
	}
	// The engine tries no resource whose inputs are as they were.
	saved, _ := stack.Saved(g.run.ctx)
	urn, _ := g.urn()
	outputs := saved[resource.URN(urn)]
	return outputs == nil || !asBefore(object, outputs())
}

// asBefore compares inputs with the copy in a resource's outputs, to whose metadata the provider has added.
func asBefore(inputs, outputs resource.PropertyValue) bool {
	before, found := resource.PropertyPath{"__inputs"}.Get(outputs)
	if !found || !before.IsObject() || inputs.ContainsUnknowns() {
		return false
	}
	var open func(resource.PropertyValue) (any, bool)
	open = func(v resource.PropertyValue) (any, bool) {
		if !v.IsSecret() {
			return nil, false
		}
		return wire.Reveal(v).MapRepl(nil, open), true
	}
	now := resource.NewPropertyValue(inputs.MapRepl(nil, open))
	metadata, _ := resource.PropertyPath{"metadata"}.Get(before)
	return wire.Merge(resource.NewProperty(resource.PropertyMap{"metadata": metadata}), now).DeepEquals(before)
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
