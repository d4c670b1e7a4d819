package gate

import (
	"fmt"
	"slices"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"
)

// install is a declared install of the operator.
type install struct {
	owner    pulumi.Resource
	parts    func() ([]pulumi.Resource, error)
	outcomes []pulumi.Output
	// finished waits for the parts. It returns false if they never will finish, as when they wait for the caller.
	finished func() bool
}

// Install declares that owner, which has been registered, installs the operator on its Kubernetes provider.
// This SDK's resources on that provider, whether declared before or after, will depend on parts.
// outcomes are outputs that are unknown just in a preview in which the install changes.
func Install(ctx *pulumi.Context, owner pulumi.Resource, parts pulumi.ResourceArrayInput, outcomes ...pulumi.Output) error {
	r, err := runOf(ctx)
	if err != nil {
		return err
	}
	i := &install{owner: owner, outcomes: outcomes}
	i.parts = sync.OnceValues(func() ([]pulumi.Resource, error) {
		result, err := internals.UnsafeAwaitOutput(ctx.Context(), parts.ToResourceArrayOutput())
		resources, _ := result.Value.([]pulumi.Resource)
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
	unrelated := func(i *install) bool { return providerOf(i.owner) != providerOf(g.res) }
	found := slices.DeleteFunc(slices.Clone(earlier), unrelated)
	if len(found) == 0 {
		g.run.declared()
		// Only an install declared later can itself depend on the resource.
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

// InstallChanges reports whether this is a preview in which the resource's install changes, so that the cluster
// of today says nothing about the update. It blocks, and the resource must have been registered.
func (g *Guard) InstallChanges() bool {
	for _, i := range g.installs() {
		for _, outcome := range i.outcomes {
			if result, err := internals.UnsafeAwaitOutput(g.run.ctx.Context(), outcome); err == nil && !result.Known {
				return true
			}
		}
	}
	return false
}

// providerOf returns a registered resource's Kubernetes provider, or nil for the default one.
func providerOf(res pulumi.Resource) pulumi.ProviderResource {
	state, ok := res.(interface {
		GetProvider(token string) pulumi.ProviderResource
	})
	if !ok {
		return nil
	}
	return state.GetProvider("kubernetes::")
}
