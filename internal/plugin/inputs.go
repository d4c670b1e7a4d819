package plugin

import (
	"fmt"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/crd2sdk/crd2sdk/internal/plugin/parameter"
	"github.com/crd2sdk/crd2sdk/templates/go/wire"
)

var exactly = rpc.MarshalOptions{KeepSecrets: true, KeepUnknowns: true, KeepResources: true, KeepOutputValues: true}

// input is a value as the program sent it, with its outputs marked where they stand.
type input struct {
	resource.PropertyValue
	// dependencies are those of the outputs around it.
	dependencies []string
}

func readInputs(sent *structpb.Struct) (input, error) {
	object, err := rpc.UnmarshalProperties(sent, exactly)
	return input{PropertyValue: resource.NewProperty(object)}, err
}

// at returns an entry of an object. It is as secret as the object, and unknown if that is.
func (in input) at(key string) input {
	switch v := in.PropertyValue; {
	case v.IsOutput():
		for _, urn := range v.OutputValue().Dependencies {
			in.dependencies = append(slices.Clip(in.dependencies), string(urn))
		}
		in.PropertyValue = opened(v.OutputValue())
		return in.at(key)
	case v.IsSecret():
		if in = (input{v.SecretValue().Element, in.dependencies}).at(key); !in.IsNull() {
			in.PropertyValue = resource.MakeSecret(in.PropertyValue)
		}
	case v.IsObject():
		in.PropertyValue = v.ObjectValue()[resource.PropertyKey(key)]
	case !v.IsComputed():
		in.PropertyValue = resource.NewNullProperty()
	}
	return in
}

func opened(output resource.Output) resource.PropertyValue {
	value := output.Element
	if !output.Known {
		value = resource.MakeComputed(resource.NewProperty(""))
	}
	if output.Secret && !value.IsNull() {
		return resource.MakeSecret(value)
	}
	return value
}

// exact returns the value as the runtime takes it. As in Go, an output that resolves to nothing is not set.
func (in input) exact() wire.Exact {
	urns := slices.Clone(in.dependencies)
	var settle func(resource.PropertyValue) (resource.PropertyValue, bool)
	settle = func(v resource.PropertyValue) (_ resource.PropertyValue, set bool) {
		switch {
		case v.IsOutput():
			for _, urn := range v.OutputValue().Dependencies {
				urns = append(urns, string(urn))
			}
			v, _ = settle(opened(v.OutputValue()))
			return v, !v.IsNull()
		case v.IsSecret():
			if v, set = settle(v.SecretValue().Element); !v.IsNull() && !v.IsSecret() {
				v = resource.MakeSecret(v)
			}
			return v, set
		case v.IsResourceReference():
			return v.ResourceReferenceValue().ID, true
		case v.IsArray():
			items := []resource.PropertyValue{}
			for _, item := range v.ArrayValue() {
				if item, set := settle(item); set {
					items = append(items, item)
				}
			}
			return resource.NewProperty(items), true
		case v.IsObject():
			object := resource.PropertyMap{}
			for key, entry := range v.ObjectValue() {
				if entry, set := settle(entry); set {
					object[key] = entry
				}
			}
			return resource.NewProperty(object), true
		}
		return v, true
	}
	value, _ := settle(in.PropertyValue)
	slices.Sort(urns)
	return wire.Exact{Value: value, Dependencies: resourcesAt(slices.Compact(urns))}
}

// plain returns the value less its outputs and its secrecy.
func (in input) plain() resource.PropertyValue { return wire.Reveal(in.exact().Value) }

func (in input) text() string {
	text, _ := in.plain().V.(string)
	return text
}

// keys returns those of an object, or none.
func (in input) keys() (keys []string) {
	if object := in.plain(); object.IsObject() {
		for _, key := range object.ObjectValue().StableKeys() {
			keys = append(keys, string(key))
		}
	}
	return keys
}

// without returns the top-level inputs less some.
func (in input) without(keys ...string) input {
	object := in.ObjectValue().Copy()
	for _, key := range keys {
		delete(object, resource.PropertyKey(key))
	}
	return input{resource.NewProperty(object), in.dependencies}
}

// renamer gives fields their names on the wire or, if toWire is false, in the package.
type renamer struct {
	types  map[string]parameter.Renames
	toWire bool
}

// rename changes the objects that v holds below depth lists and maps.
func (r renamer) rename(v resource.PropertyValue, renames parameter.Renames, depth int) resource.PropertyValue {
	switch {
	case len(renames) == 0:
	case v.IsOutput():
		output := v.OutputValue()
		output.Element = r.rename(output.Element, renames, depth)
		return resource.NewProperty(output)
	case v.IsSecret():
		return resource.MakeSecret(r.rename(v.SecretValue().Element, renames, depth))
	case v.IsArray():
		items := slices.Clone(v.ArrayValue())
		for i, item := range items {
			items[i] = r.rename(item, renames, depth-1)
		}
		return resource.NewProperty(items)
	case v.IsObject():
		object := resource.PropertyMap{}
		for key, entry := range v.ObjectValue() {
			if depth > 0 {
				object[key] = r.rename(entry, renames, depth-1)
			} else {
				name, field := r.field(renames, string(key))
				object[resource.PropertyKey(name)] = r.rename(entry, r.types[field.Type], field.Depth)
			}
		}
		return resource.NewProperty(object)
	}
	return v
}

// field returns a key's new name, and what is known of it.
func (r renamer) field(renames parameter.Renames, key string) (string, parameter.Rename) {
	for _, field := range renames {
		if r.toWire && field.Name == key {
			return field.Wire, field
		} else if !r.toWire && field.Wire == key {
			return field.Name, field
		}
	}
	return key, parameter.Rename{}
}

func mustBeKnown(in input, name string) error {
	if in.exact().Value.ContainsUnknowns() {
		return fmt.Errorf("%s must be a plain value, and not the output of a resource", name)
	}
	return nil
}
