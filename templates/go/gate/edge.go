package gate

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/templates/go/notready"
	"github.com/crd2sdk/crd2sdk/templates/go/stack"
)

// Pulumi tells a library neither when a program has declared everything, nor what an unresolved output waits for.
// So a resource that is declared before its install waits for that only where there is a sign of one.

// Install is a declared install of the operator.
type Install struct {
	Token, Name string
	Cluster     Cluster
	// Encloses marks a component that is its own part. To depend on it is to depend on its children, which a child cannot do.
	Encloses bool
	// Started closes when the install needs nothing more from the program. It is nil where only its end shows that.
	Started <-chan struct{}
	// Parts waits until the install is through, and returns what the SDK's resources are to depend on.
	Parts func() ([]pulumi.Resource, error)
	// Misjudges says, in a preview, whether today's cluster would wrongly refuse an object, because the install is about to change.
	Misjudges func(object resource.PropertyValue) bool

	awaited     sync.Once
	independent bool
}

// Add declares an install. This SDK's resources on its cluster will depend on its parts.
func (r *Run) Add(i *Install) {
	parts := i.Parts
	i.Parts = sync.OnceValues(func() ([]pulumi.Resource, error) {
		defer r.restartKindClock()
		return parts()
	})
	r.mu.Lock()
	defer r.mu.Unlock()
	r.installs = append(r.installs, i)
	close(r.declared)
	r.declared = make(chan struct{})

	if who := r.wentAhead[i.Cluster]; who != "" && !r.ctx.DryRun() {
		delete(r.wentAhead, i.Cluster)
		_ = r.ctx.Log.Warn(fmt.Sprintf("%s went ahead before the install %q was declared, and does not depend on it, so a destroy may remove "+
			"the operator first. Declare the install first or, if it needs that resource, give that the option readiness.BeforeInstall().", who, i.Name), nil)
	}
}

// snapshot returns the installs so far, and a channel that closes when there is another.
func (r *Run) snapshot() ([]*Install, <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clip(r.installs), r.declared
}

// Edge waits for the resource's installs, and returns what it is to depend on.
func (g *Guard) Edge() (resources []pulumi.Resource, err error) {
	for _, i := range g.installs() {
		parts, err := i.Parts()
		if err != nil {
			return nil, err
		}
		resources = append(resources, parts...)
	}
	return resources, nil
}

// findInstalls picks the resource's installs from those declared earlier or, failing that, later.
func (g *Guard) findInstalls(earlier int) []*Install {
	all, _ := g.run.snapshot()
	if found := onCluster(all[:min(earlier, len(all))], g.cluster()); len(found) > 0 {
		return slices.DeleteFunc(found, g.isPartOf)
	}
	kindMissing := g.lookAhead()
	// An install that was declared after the resource may take one of its outputs. An edge to it would be a cycle.
	return slices.DeleteFunc(g.lastLook(), func(i *Install) bool { return g.isPartOf(i) || !g.isIndependent(i, kindMissing) })
}

func onCluster(installs []*Install, cluster Cluster) []*Install {
	return slices.DeleteFunc(slices.Clone(installs), func(i *Install) bool { return i.Cluster != cluster })
}

func (g *Guard) isPartOf(i *Install) bool {
	urn, _ := g.subject.URN()
	return i.Token == g.subject.Token && i.Name == g.subject.Name || i.Encloses && strings.Contains(string(urn), i.Token+"$")
}

// lastLook returns the installs on the resource's cluster. If there is none, one that comes later will say so.
func (g *Guard) lastLook() []*Install {
	r, cluster := g.run, g.cluster()
	r.mu.Lock()
	defer r.mu.Unlock()
	found := onCluster(r.installs, cluster)
	if len(found) == 0 {
		r.wentAhead[cluster] = subject(g.subject.Token, g.subject.Name)
	}
	return found
}

// lookAhead waits, once for each kind, for an install that is likely to be declared yet. It reports whether the
// cluster lacked the kind.
func (g *Guard) lookAhead() (kindMissing bool) {
	r, key := g.run, groupKey{cluster: g.cluster(), token: g.subject.Token}
	hasInstall := func(installs []*Install) bool { return len(onCluster(installs, key.cluster)) > 0 }
	r.mu.Lock()
	if r.lookouts[key] == nil {
		r.lookouts[key] = sync.OnceValue(func() bool {
			saved := sync.OnceValue(r.savedComponents)
			go saved()
			t := r.queue.issue(key)
			t.probe = g.probe()
			missing := t.probe.kindMissing()
			r.awaitDeclaration(func(installs []*Install) bool {
				return hasInstall(installs) || !r.ctx.RunningWithMocks() && r.components(installs) >= saved()
			})
			if missing {
				g.awaitKind(t, hasInstall)
			}
			return missing
		})
	}
	lookout := r.lookouts[key]
	r.mu.Unlock()
	return lookout()
}

// savedComponents counts this SDK's components in the state. The program is likely to declare as many again.
func (r *Run) savedComponents() (count int) {
	saved, _ := stack.Saved(r.ctx) // A state that cannot be read gives no sign.
	for urn := range saved {
		if slices.Contains(r.sdk.Components, string(urn.Type())) {
			count++
		}
	}
	return count
}

func (r *Run) components(installs []*Install) int {
	return len(slices.DeleteFunc(slices.Clone(installs), func(i *Install) bool { return !slices.Contains(r.sdk.Components, i.Token) }))
}

// awaitDeclaration waits until the installs are enough. All its calls in a run share one span of patience.
func (r *Run) awaitDeclaration(enough func([]*Install) bool) {
	patience := notready.Pace().DeclarationPatience
	if r.ctx.RunningWithMocks() {
		patience = 100 * time.Millisecond
	}
	for installs, another := r.snapshot(); !enough(installs); installs, another = r.snapshot() {
		select {
		case <-another:
		case <-time.After(time.Until(r.firstLookedAhead().Add(patience))):
			return
		}
	}
}

// isIndependent waits for a sign that an install does not need the resources that were declared before it.
func (g *Guard) isIndependent(i *Install, kindMissing bool) bool {
	i.awaited.Do(func() {
		patience := notready.Pace().InstallPatience
		if g.run.ctx.RunningWithMocks() {
			patience = 5 * time.Second
		} else if kindMissing {
			// The resource could not be created now anyway.
			patience = max(patience, g.Deadline)
		}
		finished := make(chan struct{})
		go func() {
			defer close(finished)
			_, _ = i.Parts() // Edge reports the error.
		}()
		select {
		case <-i.Started:
			i.independent = true
		case <-finished:
			i.independent = true
		case <-time.After(patience):
			_ = g.run.ctx.Log.Warn(fmt.Sprintf("The install %q may need a resource that has waited %s for it, so the resources declared before it go ahead "+
				"without depending on it. Declare the install first, and give any that it needs the option readiness.BeforeInstall().", i.Name, patience), nil)
		}
	})
	return i.independent
}
