package plugin

import (
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/internal/plugin/parameter"
	"github.com/crd2sdk/crd2sdk/templates/go/custom"
	"github.com/crd2sdk/crd2sdk/templates/go/wire"
)

// kind registers the stock provider's custom resource under the caller's name, parent and options, and answers with
// that resource. It registers no component, so the state is that of every other language.
func (c *construction) kind() (built, error) {
	args := struct{ OtherFields pulumi.Map }{pulumi.Map{}}
	for _, key := range c.inputs.keys() {
		if field := c.inputs.at(key).exact(); !field.Value.IsNull() {
			args.OtherFields[key] = field
		}
	}
	prepare, object := custom.Prepare, new(pulumi.CustomResourceState)
	if c.Role == parameter.Patch {
		prepare = custom.PreparePatch
	}
	p, err := prepare(c.own, c.APIVersion, c.Kind, c.name, &args, object, c.opts, c.Versions...)
	if err == nil {
		err = p.Done(c.own.RegisterResource(p.Token, c.name, p.Props, object, p.Options...))
	}
	if err != nil {
		return built{}, err
	}
	live, err := wire.Outputs(c.own.Context(), object)
	if err != nil {
		return built{}, err
	}

	result := built{object, map[string]wire.Exact{}}
	named := renamer{c.sdk.Types, false}.rename(resource.NewProperty(live), c.Renames, 0).ObjectValue()
	if c.Reference != nil {
		named["ref"] = reference(c.Reference, input{PropertyValue: live["metadata"]})
	}
	for key, value := range named {
		if !strings.HasPrefix(string(key), "__") {
			result.outputs[string(key)] = wire.Exact{Value: value, Dependencies: []pulumi.Resource{object}}
		}
	}
	return result, nil
}

func reference(shape *parameter.Reference, metadata input) resource.PropertyValue {
	name := metadata.at("name").PropertyValue
	if name.IsNull() {
		return resource.MakeComputed(resource.NewProperty(""))
	}
	fields := resource.PropertyMap{resource.PropertyKey(shape.Name): name}
	if namespace := metadata.at("namespace"); shape.Namespace != "" && !namespace.IsNull() {
		fields[resource.PropertyKey(shape.Namespace)] = namespace.PropertyValue
	}
	for key, value := range shape.Fixed {
		fields[resource.PropertyKey(key)] = resource.NewProperty(value)
	}
	return resource.NewProperty(fields)
}
