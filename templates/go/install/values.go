package install

import (
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"gopkg.in/yaml.v3"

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

func isTrue(v resource.PropertyValue, path ...string) bool {
	value, _ := lookup(v, path...)
	return value.IsBool() && value.BoolValue()
}

// truthy reads a value as a template's "if" does.
func truthy(v resource.PropertyValue) bool {
	switch {
	case v.IsArray():
		return len(v.ArrayValue()) > 0
	case v.IsObject():
		return len(v.ObjectValue()) > 0
	}
	return v.V != nil && v.V != false && v.V != "" && v.V != 0.0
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

// fileValues returns what valueYamlFiles set. The provider merges the files itself, and reports those that it cannot read.
func fileValues(files resource.PropertyValue) resource.PropertyValue {
	if files = wire.Reveal(files); !files.IsArray() {
		return files
	}
	var layers []resource.PropertyValue
	for _, file := range files.ArrayValue() {
		var document yaml.Node
		if file = wire.Reveal(file); file.IsComputed() {
			layers = append(layers, file)
		} else if !file.IsAsset() {
			continue
		} else if data, err := file.AssetValue().Bytes(); err == nil && yaml.Unmarshal(data, &document) == nil && len(document.Content) > 0 {
			layers = append(layers, fromYAML(document.Content[0], map[*yaml.Node]resource.PropertyValue{}))
		}
	}
	return layered(layers...)
}

// fromYAML reads a node as Helm does: a bare no or off is false, and a repeated key is no error.
func fromYAML(node *yaml.Node, anchors map[*yaml.Node]resource.PropertyValue) (v resource.PropertyValue) {
	switch node.Kind {
	case yaml.AliasNode:
		return anchors[node.Alias]
	case yaml.MappingNode:
		entries := resource.PropertyMap{}
		for pair := range slices.Chunk(node.Content, 2) {
			entries[resource.PropertyKey(pair[0].Value)] = fromYAML(pair[1], anchors)
		}
		v = resource.NewProperty(entries)
		if merged := entries["<<"]; merged.IsObject() {
			v = wire.Merge(merged, v)
		}
	case yaml.SequenceNode:
		items := []resource.PropertyValue{}
		for _, item := range node.Content {
			items = append(items, fromYAML(item, anchors))
		}
		v = resource.NewProperty(items)
	default:
		if node.Style == 0 && slices.Contains([]string{"false", "no", "n", "off", "0"}, strings.ToLower(node.Value)) {
			v = resource.NewProperty(false)
		} else if node.Tag != "!!null" {
			v = resource.NewProperty(node.Value)
		}
	}
	if node.Anchor != "" {
		anchors[node] = v
	}
	return v
}
