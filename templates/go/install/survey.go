package install

import (
	"fmt"
	"slices"

	"github.com/crd2sdk/crd2sdk/templates/go/decide"
	"github.com/crd2sdk/crd2sdk/templates/go/stack"
)

// hasCluster is false under mocks, and for a provider that writes files. Everything is then new.
func (in *installation) hasCluster() bool {
	return !in.ctx.RunningWithMocks() && !in.provider.rendersYAML
}

// decide reads the CRDs that the run may write, and decides. cluster has the releases already.
func (in *installation) decide(intent decide.Intent, memory decide.Memory, cluster decide.Cluster) (*decide.Decision, error) {
	if in.hasCluster() {
		var err error
		if cluster.CRDs, err = in.readCRDs(decide.CRDsToRead(intent, memory, cluster)); err != nil {
			return nil, err
		}
		cluster.Installed = map[decide.ReleaseID]bool{}
		for _, owner := range decide.OwnersToCheck(intent, memory, cluster) {
			if cluster.Installed[owner], err = in.isInstalled(owner); err != nil {
				return nil, err
			}
		}
	}
	decision, err := decide.Decide(intent, memory, cluster)
	if err != nil {
		return nil, err
	}
	for _, note := range decision.Notes {
		in.warn("%s", note)
	}
	in.next.CRDs = decision.CRDs
	return decision, nil
}

// undecided stands in for the decision in a preview that cannot reach one. It shows the CRDs that are new to the install.
func (in *installation) undecided(intent decide.Intent) (*decide.Decision, error) {
	intent.Release, intent.Rendered = nil, nil
	intent.Applied = slices.DeleteFunc(slices.Clone(intent.Applied), func(c *decide.CRD) bool {
		_, known := in.history.CRDs[c.Name()]
		return known || slices.Contains(in.history.patched, c.Name())
	})
	return decide.Decide(intent, decide.Memory{}, decide.Cluster{})
}

// readCRDs takes each CRD's lock first, or two installs in one program would both find it missing, and the later
// write would win. All take the locks in the same order: names is sorted.
func (in *installation) readCRDs(names []string) (map[string]*decide.CRD, error) {
	for _, name := range names {
		unlock, err := stack.Lock(in.ctx, in.provider.urn+" "+name)
		if err != nil {
			return nil, fmt.Errorf("cannot keep other installs of this run away from the CRD %s: %w", name, err)
		}
		in.unlock[name] = unlock
	}
	found := make([]*decide.CRD, len(names))
	err := forEach(names, func(i int, name string) error {
		data, err := in.readLive("live-"+name, crdObject(name))
		if data != nil {
			found[i], err = decide.ParseCRD(data)
		}
		return err
	})
	crds := map[string]*decide.CRD{}
	for _, c := range found {
		if c != nil {
			crds[c.Name()] = c
		}
	}
	return crds, err
}

func (in *installation) unlockCRDs(which func(name string) bool) {
	for name, unlock := range in.unlock {
		if which(name) {
			unlock()
		}
	}
}

// shippedCRDs returns CRDs from the SDK's assets.
func (in *installation) shippedCRDs(names []string) ([]*decide.CRD, error) {
	crds := make([]*decide.CRD, len(names))
	return crds, forEach(names, func(i int, name string) (err error) {
		crds[i], err = in.plan.Shipped(name)
		return err
	})
}
