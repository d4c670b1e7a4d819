package install

import (
	"cmp"
	"slices"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

const (
	releaseNameKey      = "meta.helm.sh/release-name"
	releaseNamespaceKey = "meta.helm.sh/release-namespace"

	adoptRole = "adopt-"
	ownerRole = "owner-"
)

// adopt marks the chart's CRDs that are in the cluster already as the release's, because Helm refuses them otherwise.
// They were applied by hand, or kept when an earlier release went.
func (in *installation) adopt(r *release) (children []*child, err error) {
	h := in.history()
	name, namespace := r.inputs["name"], r.inputs["namespace"]
	if namespace.IsNull() {
		configured, _ := in.ctx.GetConfig("kubernetes:namespace")
		namespace = resource.NewProperty(cmp.Or(text(r.previous, "namespace"), configured, "default"))
	}
	var owned []string
	if text(name) == text(r.previous, "name") && text(namespace) == text(r.previous, "namespace") {
		resourceNames, _ := lookup(r.previous, "resourceNames")
		owned = crdsAmong(resourceNames)
	}

	// A patch stays in the program once it is there, so that the next preview is empty.
	earlier, found := make([]bool, len(r.rendered)), make([]bool, len(r.rendered))
	var lookups sync.WaitGroup
	for i, crd := range r.rendered {
		if earlier[i] = h.has(patchType, adoptRole+crd); !earlier[i] && !slices.Contains(owned, crd) {
			lookups.Go(func() { found[i] = in.exists(crdType, crd) })
		}
	}
	lookups.Wait()

	for i, crd := range r.rendered {
		if first := i == slices.Index(found, true); first || h.has(patchType, ownerRole+crd) {
			// An empty patch changes nothing, and returns the live object.
			live, err := in.patch(ownerRole+crd, in.plan.stub(crd))
			if err == nil && first {
				err = in.checkOwner(crd, in.await(live.Metadata), r.previous)
			}
			if err != nil {
				return nil, err
			}
			children = append(children, live)
		}
	}
	for i, crd := range r.rendered {
		if !earlier[i] && !found[i] {
			continue
		}
		in.warnOfOtherOwners([]string{crd}, adoptRole)
		c, err := in.patch(adoptRole+crd, layered(in.plan.stub(crd),
			metadata("labels", map[string]any{"app.kubernetes.io/managed-by": "Helm"}),
			metadata("annotations", map[string]any{"pulumi.com/patchFieldManager": "crd2sdk-adopt", "pulumi.com/patchForce": "true"}),
			nest(name, "metadata", "annotations", releaseNameKey), nest(namespace, "metadata", "annotations", releaseNamespaceKey)))
		if err != nil {
			return nil, err
		}
		children = append(children, c)
	}
	return children, nil
}

// checkOwner refuses a CRD that belongs to another release, if that release is still installed.
func (in *installation) checkOwner(crd string, metadata, previous resource.PropertyValue) error {
	name, namespace := text(metadata, "annotations", releaseNameKey), text(metadata, "annotations", releaseNamespaceKey)
	if name == "" || name == text(previous, "name") && namespace == text(previous, "namespace") || !in.exists(releaseType, namespace+"/"+name) {
		return nil
	}
	return in.errorf("CRD %s belongs to the Helm release %s/%s, which is still installed. "+
		"Remove that release, or switch this one's CRDs off in its values", crd, namespace, name)
}
