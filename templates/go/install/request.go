package install

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/crd2sdk/crd2sdk/templates/go/decide"
	"github.com/crd2sdk/crd2sdk/templates/go/wire"
)

// ownOptions are the SDK's, and no inputs of the release.
var ownOptions = []resource.PropertyKey{"adoptRelease", "deleteCrds", "excludeCrds", "overwriteCrds"}

// request is the component's arguments, resolved.
type request struct {
	options resource.PropertyValue
	// inputs are those of the release, and values are as Helm will see them.
	inputs resource.PropertyMap
	values resource.PropertyValue
	// plainValues are those, as package decide takes them.
	plainValues decide.Tree
	id          decide.ReleaseID
	// saved is the release that the stack has, if any. adopting says that it is still another resource's.
	saved    *savedRelease
	adopting bool
	source   decide.Source
}

func (r *request) isOn(option string) bool { return isTrue(r.options, option) }

func (in *installation) resolve(args *arguments) (*request, error) {
	typed, _, err := wire.Resolve(in.ctx.Context(), args.values)
	if err != nil {
		return nil, err
	}
	options, _, err := wire.Resolve(in.ctx.Context(), args.options)
	if err != nil {
		return nil, err
	}
	r := &request{options: options, inputs: maps.Clone(options.ObjectValue()), saved: in.history.ownRelease(in.plan.Name), id: releaseID(options)}
	maps.DeleteFunc(r.inputs, func(key resource.PropertyKey, v resource.PropertyValue) bool {
		return slices.Contains(ownOptions, key) || wire.Reveal(v).IsNull() || wire.Reveal(v).V == ""
	})
	if r.saved == nil && r.isOn("adoptRelease") {
		if r.saved, err = in.history.releaseToAdopt(in.plan.Name, r.id); err != nil {
			return nil, err
		}
		r.adopting = r.saved != nil
	}

	var before decide.ReleaseID
	if r.saved != nil {
		before = r.saved.id
	}
	r.id = decide.ReleaseID{Name: cmp.Or(r.id.Name, before.Name, in.name), Namespace: cmp.Or(r.id.Namespace, in.provider.namespace, before.Namespace, "default")}
	r.fill("name", r.id.Name)
	if r.saved != nil {
		// The provider's default may be that of a kubeconfig, and a change of it would move the release unchecked.
		r.fill("namespace", r.id.Namespace)
		// The component may have set these for one run. They do no harm afterwards, and dropping them would be an upgrade.
		if isTrue(r.saved.outputs, "replace") {
			r.fill("replace", true)
		}
		if isTrue(r.saved.outputs, "resetValues") && !r.isOn("reuseValues") {
			r.fill("resetValues", true)
		}
	}
	r.mergeValues(in.plan, typed)
	return r, nil
}

// fill sets an input that the user has not set.
func (r *request) fill(key resource.PropertyKey, value any) {
	if _, set := r.inputs[key]; !set {
		r.inputs[key] = resource.NewPropertyValue(value)
	}
}

func (r *request) mergeValues(p *decide.Plan, typed resource.PropertyValue) {
	files, values := fileValues(r.inputs["valueYamlFiles"]), layered(r.inputs["values"], typed)
	for _, added := range p.Additions(treeOf(layered(files, values))) {
		values = layered(values, resource.NewPropertyValue(added.Root))
	}
	r.values = layered(files, values)
	r.plainValues = treeOf(r.values)

	// The provider copies what the files hold, and what it reuses, into the values that it stores.
	if (r.inputs["valueYamlFiles"].ContainsSecrets() || r.isOn("reuseValues")) && !values.IsSecret() {
		values = resource.MakeSecret(values)
	}
	r.inputs["values"] = shield(values)
	if hasEmptyList(r.values) {
		// Before 4.30, the provider drops an empty list without this.
		r.fill("allowNullValues", true)
	}
}

// fileValues returns what valueYamlFiles set. The provider merges the files itself, and reports those that it cannot read.
func fileValues(files resource.PropertyValue) resource.PropertyValue {
	if files = wire.Reveal(files); !files.IsArray() {
		return files
	}
	var layers []resource.PropertyValue
	for _, file := range files.ArrayValue() {
		if file = wire.Reveal(file); file.IsComputed() {
			layers = append(layers, file)
		} else if !file.IsAsset() {
			continue
		} else if data, err := file.AssetValue().Bytes(); err == nil {
			layers = append(layers, resource.NewPropertyValue(decide.ParseYAML(data).Root))
		}
	}
	return layered(layers...)
}

// isUnknown reports whether a preview lacks something that decides which objects the release has.
func (r *request) isUnknown(p *decide.Plan) bool {
	for key, value := range r.options.ObjectValue() {
		if key != "values" && value.ContainsUnknowns() {
			return true
		}
	}
	return p.IsOpen(r.plainValues)
}

// isAsSaved reports whether the release's inputs are those that it has, so that the engine will leave it alone.
func (r *request) isAsSaved() bool {
	if r.saved == nil || r.adopting || text(r.saved.outputs, "status", "status") != "deployed" || r.values.ContainsUnknowns() {
		return false
	}
	saved, wanted := maps.Clone(r.saved.outputs.ObjectValue()), maps.Clone(r.inputs)
	// The provider's own outputs and defaults, and what the values already account for.
	for _, key := range []resource.PropertyKey{"__inputs", "status", "resourceNames", "checksum", "compat", "keyring", "valueYamlFiles", "values"} {
		delete(saved, key)
		delete(wanted, key)
	}
	if _, set := wanted["timeout"]; !set && saved["timeout"].V == 300.0 {
		delete(saved, "timeout")
	}
	values, _ := lookup(r.saved.outputs, "values")
	return withoutEmpty(resource.NewProperty(saved), true).DeepEquals(withoutEmpty(resource.NewProperty(wanted), true)) &&
		withoutEmpty(layered(values), false).DeepEquals(withoutEmpty(r.values, false))
}
