package install

import (
	"encoding/json"
	"io/fs"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/templates/go/wire"
)

const (
	crdVersion = "apiextensions.k8s.io/v1"
	crdKind    = "CustomResourceDefinition"
	crdType    = "kubernetes:" + crdVersion + ":" + crdKind
	patchType  = crdType + "Patch"

	deleteRole = "delete-"
)

// apply creates or upgrades CRDs from the SDK's assets.
func (in *installation) apply(names []string) (children []*child, err error) {
	for _, name := range names {
		data, err := fs.ReadFile(in.assets, assetsFolder+"crds/"+name+".json")
		if err != nil {
			return nil, err
		}
		var manifest map[string]any
		if err := json.Unmarshal(data, &manifest); err != nil {
			return nil, err
		}
		c, err := in.patch(name, layered(resource.NewPropertyValue(manifest), metadata("annotations", map[string]any{
			"pulumi.com/patchFieldManager": "crd2sdk",
			"pulumi.com/patchForce":        "true",
			"pulumi.com/waitFor":           "condition=Established",
			// An earlier version of the chart may have had the CRD among its templates, and Helm deletes what an upgrade drops.
			"helm.sh/resource-policy": "keep",
		})))
		if err != nil {
			return nil, err
		}
		children = append(children, c)
	}
	background(in.ctx, func() (any, error) { in.warnOfOtherOwners(names, ""); return nil, nil })
	return children, nil
}

// patch applies fields to a CRD, whether or not it exists, and leaves it as it is when the resource goes.
func (in *installation) patch(role string, fields resource.PropertyValue) (*child, error) {
	inputs := pulumi.Map{}
	for key, value := range fields.ObjectValue() {
		inputs[string(key)] = wire.Defer(in.ctx, func() (resource.PropertyValue, []pulumi.Resource, error) { return value, nil, nil })
	}
	return in.register("kubernetes:"+text(fields, "apiVersion")+":"+crdKind+"Patch", role, inputs, pulumi.RetainOnDelete(true))
}

func metadata(key string, value any) resource.PropertyValue {
	return nest(resource.NewPropertyValue(value), "metadata", key)
}

// stub is the least that the provider takes as a patch of a rendered CRD. It changes nothing.
func (p *plan) stub(name string) resource.PropertyValue {
	_, group, _ := strings.Cut(name, ".")
	return resource.NewPropertyValue(map[string]any{
		"apiVersion": crdVersion, "kind": crdKind, "metadata": map[string]any{"name": name},
		"spec": map[string]any{"group": group, "scope": p.Kinds[name].Scope, "names": map[string]any{"kind": p.Kinds[name].Kind}},
	})
}

// warnOfOtherOwners points out, when a CRD is first taken over, that another resource of the stack can delete it.
func (in *installation) warnOfOtherOwners(names []string, role string) {
	h := in.history()
	for name, urn := range h.crds {
		if slices.Contains(names, name) && !h.has(patchType, role+name) && !strings.HasSuffix(urn.Name(), deleteRole+name) {
			in.warn("CRD %s is also the resource %s. If that leaves the program without retainOnDelete, "+
				"Pulumi deletes the CRD and every object of its kind", name, urn)
		}
	}
}

// arrangeDeletion makes the doomed CRDs resources of the stack, which a destroy deletes before the given children.
// It returns those children and the new ones.
func (in *installation) arrangeDeletion(doomed []string, children []*child) ([]*child, error) {
	h, names := in.history(), slices.Clone(doomed)
	// One that is no longer doomed must stay in the program, because leaving it is what deletes it.
	for name := range h.crds {
		if h.has(crdType, deleteRole+name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	var before []pulumi.Resource
	for _, c := range children {
		before = append(before, c)
		if len(doomed) > 0 {
			in.await(c.ID())
		}
	}
	all := slices.Clone(children)
	for _, name := range slices.Compact(names) {
		// The inputs stay those that the import read, so this resource never writes.
		options := []pulumi.ResourceOption{pulumi.DependsOn(before), pulumi.IgnoreChanges([]string{"metadata", "spec"})}
		switch {
		case !slices.Contains(doomed, name):
			options = append(options, pulumi.RetainOnDelete(true))
		case in.exists(crdType, name):
			options = append(options, pulumi.Import(pulumi.ID(name)))
		case !h.has(crdType, deleteRole+name):
			continue
		}
		c, err := in.register(crdType, deleteRole+name, pulumi.Map{"apiVersion": pulumi.String(crdVersion), "kind": pulumi.String(crdKind)}, options...)
		if err != nil {
			return nil, err
		}
		all = append(all, c)
	}
	return all, nil
}

// renderedBy returns the CRDs that a release owns or, in a preview, those that it should.
func (in *installation) renderedBy(helm *child, r *release) []string {
	if names := in.await(helm.ResourceNames); !names.IsComputed() {
		return crdsAmong(names)
	}
	return r.rendered
}

// crdsAmong picks the CRDs from a release's resourceNames.
func crdsAmong(resourceNames resource.PropertyValue) (names []string) {
	list, _ := lookup(resourceNames, crdKind+".apiextensions.k8s.io/"+crdVersion)
	if list.IsArray() {
		for _, name := range list.ArrayValue() {
			names = append(names, text(name))
		}
	}
	return names
}
