package install

import (
	"maps"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/crd2sdk/crd2sdk/templates/go/decide"
	"github.com/crd2sdk/crd2sdk/templates/go/wire"
)

func object() resource.PropertyValue { return resource.NewProperty(resource.PropertyMap{}) }

// lookup returns the value at a path, less its secrecy. Below an unknown, every value is set and unknown.
func lookup(v resource.PropertyValue, path ...string) (value resource.PropertyValue, set bool) {
	for _, key := range path {
		switch v = wire.Reveal(v); {
		case v.IsComputed():
			return v, true
		case !v.IsObject():
			return value, false
		}
		if v, set = v.ObjectValue()[resource.PropertyKey(key)]; !set {
			return value, false
		}
	}
	return wire.Reveal(v), true
}

// text returns the string at a path, or "".
func text(v resource.PropertyValue, path ...string) string {
	value, _ := lookup(v, path...)
	s, _ := value.V.(string)
	return s
}

// texts returns the strings of the list at a path.
func texts(v resource.PropertyValue, path ...string) (found []string) {
	if list, _ := lookup(v, path...); list.IsArray() {
		for _, item := range list.ArrayValue() {
			found = append(found, text(item))
		}
	}
	return found
}

func isTrue(v resource.PropertyValue, path ...string) bool {
	value, _ := lookup(v, path...)
	return value.IsBool() && value.BoolValue()
}

func nest(v resource.PropertyValue, path ...string) resource.PropertyValue {
	for _, key := range slices.Backward(path) {
		v = resource.NewProperty(resource.PropertyMap{resource.PropertyKey(key): v})
	}
	return v
}

// layered merges values, later over earlier, and passes over those that are not set.
func layered(layers ...resource.PropertyValue) resource.PropertyValue {
	merged := object()
	for _, layer := range layers {
		if !wire.Reveal(layer).IsNull() {
			merged = wire.Merge(merged, layer)
		}
	}
	return merged
}

func hasEmptyList(v resource.PropertyValue) bool {
	switch v = wire.Reveal(v); {
	case v.IsArray():
		return len(v.ArrayValue()) == 0 || slices.ContainsFunc(v.ArrayValue(), hasEmptyList)
	case v.IsObject():
		return slices.ContainsFunc(slices.Collect(maps.Values(v.ObjectValue())), hasEmptyList)
	}
	return false
}

// shield makes an object with "kind: Secret" secret as a whole if it holds a secret. The provider takes such an
// object for a Kubernetes Secret, and would store all but its data in plain text.
func shield(v resource.PropertyValue) resource.PropertyValue {
	if !v.IsObject() || !v.ContainsSecrets() {
		return v
	}
	if text(v, "kind") == "Secret" {
		return resource.MakeSecret(v)
	}
	shielded := resource.PropertyMap{}
	for key, value := range v.ObjectValue() {
		shielded[key] = shield(value)
	}
	return resource.NewProperty(shielded)
}

func treeOf(v resource.PropertyValue) decide.Tree { return decide.Tree{Root: plain(v, decide.Unknown)} }

// plain returns a value as encoding/json has it, with its secrets in the open and a stand-in for each unknown.
func plain(v resource.PropertyValue, unknown any) any {
	return v.MapRepl(nil, func(part resource.PropertyValue) (any, bool) {
		if part.IsSecret() {
			return plain(wire.Reveal(part), unknown), true
		}
		return unknown, part.IsComputed()
	})
}

// withoutEmpty returns a value with its secrets in the open, less its nulls and, with zeros, all else that is not truthy.
func withoutEmpty(v resource.PropertyValue, zeros bool) resource.PropertyValue {
	switch v = wire.Reveal(v); {
	case v.IsArray():
		items := slices.Clone(v.ArrayValue())
		for i, item := range items {
			items[i] = withoutEmpty(item, zeros)
		}
		return resource.NewProperty(items)
	case v.IsObject():
		entries := resource.PropertyMap{}
		for key, entry := range v.ObjectValue() {
			if entry = withoutEmpty(entry, zeros); !entry.IsNull() && (!zeros || decide.Truthy(plain(entry, decide.Unknown))) {
				entries[key] = entry
			}
		}
		return resource.NewProperty(entries)
	}
	return v
}
