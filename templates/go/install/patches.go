package install

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/templates/go/decide"
	"github.com/crd2sdk/crd2sdk/templates/go/wire"
)

// A patch is created once, and never updated: the provider's update is a PUT, which wipes what others have set.
// The next run reads the object under the patch's name. That turns the patch into a read, which is smaller in the
// state, and can leave the program later without showing as a change.

// patchRef is a child that is a patch.
type patchRef struct {
	Role   string    `json:"role"`
	Object objectRef `json:"object"`
}

// takeEarlierPatches returns the last run's patches that match, and that have not been taken yet.
func (in *installation) takeEarlierPatches(match func(patchRef) bool) (taken []patchRef) {
	in.mu.Lock()
	defer in.mu.Unlock()
	h := in.history
	h.Patches = slices.DeleteFunc(h.Patches, func(p patchRef) bool {
		if !match(p) {
			return false
		}
		if h.has(p.Object.patchToken(), p.Role) {
			taken = append(taken, p)
		}
		return true
	})
	return taken
}

// readLive returns an object, or nil if there is none. It reads it in place of the last run's patches of it, if any.
func (in *installation) readLive(role string, o objectRef) (data []byte, err error) {
	if found, err := in.exists(o); err != nil || !found {
		return nil, err
	}
	earlier := in.takeEarlierPatches(func(p patchRef) bool { return p.Object == o })
	if len(earlier) == 0 {
		return in.read(role, o)
	}
	for _, p := range earlier {
		if data, err = in.read(p.Role, o); err != nil {
			return nil, err
		}
	}
	return data, nil
}

// retirePatches deals with the last run's patches of objects that this run has not read.
func (in *installation) retirePatches(undecided bool) error {
	return forEach(in.takeEarlierPatches(func(patchRef) bool { return true }), func(_ int, p patchRef) (err error) {
		if undecided {
			_, err = in.register(p.Object.patchToken(), p.Role, p.Object.inputs(), pulumi.IgnoreChanges([]string{"*"}), pulumi.RetainOnDelete(true))
		} else if found, _ := in.exists(p.Object); found {
			// Otherwise the patch is dropped from the state, which changes nothing in the cluster.
			_, err = in.read(p.Role, p.Object)
		}
		return err
	})
}

// patch applies fields to an object, whether or not it exists, and leaves it as it is when the child goes.
func (in *installation) patch(role string, o objectRef, manager string, fields resource.PropertyValue, opts ...pulumi.ResourceOption) (*child, error) {
	for first, n := role, 2; in.hasCluster() && in.history.has(o.patchToken(), role); n++ {
		role = fmt.Sprintf("%s-%d", first, n)
	}
	in.mu.Lock()
	in.next.Patches = append(in.next.Patches, patchRef{role, o})
	in.mu.Unlock()

	identity, _, _ := wire.Resolve(in.ctx.Context(), o.inputs()) // It has no outputs.
	inputs := pulumi.Map{}
	for key, value := range layered(fields, identity, annotated("pulumi.com/patchFieldManager", manager), annotated("pulumi.com/patchForce", "true")).ObjectValue() {
		inputs[string(key)] = wire.Defer(in.ctx, func() (resource.PropertyValue, []pulumi.Resource, error) { return value, nil, nil })
	}
	// It would inherit the component's protection, and could then never leave the program.
	return in.registerGated(o.patchToken(), role, inputs, append(opts, pulumi.RetainOnDelete(true), pulumi.Protect(false), in.secrecyOf(o))...)
}

func annotated(key, value string) resource.PropertyValue {
	return nest(resource.NewProperty(value), "metadata", "annotations", key)
}

// patchCRDs carries out a decision's patches, and lets other installs at those CRDs as soon as they are written.
func (in *installation) patchCRDs(decision *decide.Decision, intent decide.Intent) ([]pulumi.Resource, error) {
	children, err := in.applyAll(decision.Patches)
	in.unlockCRDs(func(name string) bool {
		_, changing := decision.Changing[name]
		return !changing || !slices.ContainsFunc(intent.Rendered, func(c *decide.CRD) bool { return c.Name() == name })
	})
	return children, err
}

// applyAll returns once the patches have been applied.
func (in *installation) applyAll(patches []decide.Patch) (children []pulumi.Resource, err error) {
	for _, p := range patches {
		var fields any
		data, err := json.Marshal(p.Fields)
		if err == nil {
			err = json.Unmarshal(data, &fields)
		}
		if err != nil {
			return nil, err
		}
		value, o, role := resource.NewPropertyValue(fields), crdObject(p.Fields.Name()), p.Fields.Name()
		if o.APIVersion = p.Fields.APIVersion; p.Fields.Spec["versions"] == nil && p.Fields.Spec["version"] == nil {
			role = p.Manager + "-" + role
		}
		if in.hasSecretValues && !in.ships(o) && role == o.Name {
			value = concealed(value)
		}
		if p.AwaitEstablished {
			value = layered(value, annotated("pulumi.com/waitFor", "condition=Established"))
		} else {
			value = layered(value, annotated("pulumi.com/skipAwait", "true"))
		}
		c, err := in.patch(role, o, p.Manager, value)
		if err != nil {
			return nil, err
		}
		children = append(children, c)
	}
	return children, in.await(children...)
}

// ships reports whether an object is a CRD among the SDK's assets, which no value has had a hand in.
func (in *installation) ships(o objectRef) bool { return o.Kind == crdKind && in.plan.Ships(o.Name) }

// secrecyOf has Pulumi encrypt what the cluster returns of a rendered CRD, where a template may have put a secret value.
func (in *installation) secrecyOf(o objectRef) pulumi.ResourceOption {
	if o.Kind != crdKind || in.ships(o) {
		return pulumi.Composite()
	}
	return pulumi.AdditionalSecretOutputs([]string{"metadata", "spec"})
}

// concealed makes secret all of a CRD that a template can put a value in.
func concealed(crd resource.PropertyValue) resource.PropertyValue {
	metadata, _ := lookup(crd, "metadata")
	for _, path := range treeOf(metadata).Leaves() {
		if value, _ := lookup(metadata, path...); len(path) > 1 {
			crd = layered(crd, nest(nest(resource.MakeSecret(value), path...), "metadata"))
		}
	}
	return layered(crd, nest(resource.MakeSecret(object()), "spec"))
}
