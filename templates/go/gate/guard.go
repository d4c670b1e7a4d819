package gate

import (
	"sync"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/templates/go/stack"
	"github.com/crd2sdk/crd2sdk/templates/go/wire"
)

// Cluster is equal for the resources of one Kubernetes provider resource, and nil for the default one.
type Cluster any

// Subject is a resource that the engine has yet to hear of, in whatever language. Its functions are called only
// after its constructor has returned.
type Subject struct {
	Token, Name string
	// URN is the one that the engine will give it.
	URN      func() (pulumi.URN, error)
	Provider func() (Cluster, pulumi.ProviderResource)
	// Version and DownloadURL choose among default providers.
	Version, DownloadURL string
}

// Guard gives one resource its edge, its hook and its turn in the queue.
type Guard struct {
	// Deadline is the one in force.
	Deadline time.Duration

	run      *Run
	subject  Subject
	installs func() []*Install
}

// Guard prepares the guard of a resource. earlier is how many installs the program had declared before it.
func (r *Run) Guard(subject Subject, settings Settings, earlier int) *Guard {
	r.mu.Lock()
	defer r.mu.Unlock()
	g := &Guard{Deadline: r.deadline, run: r, subject: subject}
	if settings.Deadline != nil {
		g.Deadline = *settings.Deadline
	}
	g.installs = sync.OnceValue(func() []*Install {
		if settings.BeforeInstall {
			return nil
		}
		return g.findInstalls(earlier)
	})
	return g
}

func (g *Guard) cluster() Cluster {
	cluster, _ := g.subject.Provider()
	return cluster
}

// Enter blocks until the resource may go to the engine. Call it only when nothing else holds the resource back, or it
// could take the turn of the very resource that it waits for. A foreign resource is one of another package.
func (g *Guard) Enter(inputs resource.PropertyValue, foreign bool) (leave func(registered bool), err error) {
	urn, t, err := g.issue(inputs, foreign)
	if err != nil {
		return nil, err
	}
	t.group.kindAwaited.Do(func() { g.awaitKind(t, nil) })
	g.run.queue.enter(t)
	g.run.track(urn, t)
	return func(registered bool) {
		g.run.track(urn, nil)
		g.run.queue.leave(t, registered)
	}, nil
}

func (g *Guard) issue(inputs resource.PropertyValue, foreign bool) (pulumi.URN, *ticket, error) {
	urn, err := g.subject.URN()
	if err != nil {
		return "", nil, err
	}
	annotations, _ := resource.PropertyPath{"annotations"}.Get(revealed(inputs, "metadata"))
	_, awaits := resource.PropertyPath{WaitForAnnotation}.Get(wire.Reveal(annotations))
	t := g.run.queue.issue(groupKey{cluster: g.cluster(), token: g.subject.Token, deadline: g.Deadline, unordered: foreign || awaits})
	t.probe = g.probe()
	return urn, t, nil
}

func revealed(object resource.PropertyValue, key string) resource.PropertyValue {
	value, _ := resource.PropertyPath{key}.Get(object)
	return wire.Reveal(value)
}

// Bequeath gives the guard's deadline to the children of a component, which have its hook but no guard of their own.
func (g *Guard) Bequeath() error {
	urn, err := g.subject.URN()
	if err != nil || !resource.URN(urn).IsValid() {
		return err
	}
	g.run.mu.Lock()
	defer g.run.mu.Unlock()
	g.run.inherited[string(resource.URN(urn).QualifiedType())] = g.Deadline
	return nil
}

// Bypass is in place of Enter, for a resource that the engine may yet hold back. It takes no turn, but keeps its deadline.
func (g *Guard) Bypass() error {
	urn, err := g.subject.URN()
	g.run.mu.Lock()
	defer g.run.mu.Unlock()
	g.run.bypassed[urn] = g.Deadline
	return err
}

// Misjudged reports whether a preview would try the resource on today's cluster, and wrongly see it refused. object is
// its inputs. It blocks.
func (g *Guard) Misjudged(object resource.PropertyValue) bool {
	for _, i := range g.installs() {
		if i.Misjudges(object) {
			// The engine tries no resource whose inputs are as they were.
			saved, _ := stack.Saved(g.run.ctx)
			urn, _ := g.subject.URN()
			outputs := saved[resource.URN(urn)]
			return outputs == nil || !asBefore(object, outputs())
		}
	}
	return false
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
