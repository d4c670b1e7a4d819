package install

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"gopkg.in/yaml.v3"

	"github.com/crd2sdk/crd2sdk/templates/go/wire"
)

var documentStart = regexp.MustCompile(`(?m)^---`)

// parseObjects returns the objects of a release's manifest, which Helm has parsed before.
func parseObjects(manifest string) (objects []resource.PropertyValue) {
	for _, text := range documentStart.Split(manifest, -1) {
		var document yaml.Node
		if yaml.Unmarshal([]byte(text), &document) == nil && len(document.Content) > 0 {
			objects = append(objects, unlisted(fromYAML(document.Content[0], map[*yaml.Node]resource.PropertyValue{}))...)
		}
	}
	return objects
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
			delete(entries, "<<")
			v = wire.Merge(merged, v)
		}
	case yaml.SequenceNode:
		items := []resource.PropertyValue{}
		for _, item := range node.Content {
			items = append(items, fromYAML(item, anchors))
		}
		v = resource.NewProperty(items)
	default:
		v = scalar(node)
	}
	if node.Anchor != "" {
		anchors[node] = v
	}
	return v
}

var booleans = map[string]bool{"true": true, "yes": true, "y": true, "on": true, "false": false, "no": false, "n": false, "off": false}

func scalar(node *yaml.Node) resource.PropertyValue {
	var number float64
	if on, isBool := booleans[strings.ToLower(node.Value)]; isBool && node.Style == 0 {
		return resource.NewProperty(on)
	} else if node.Tag == "!!null" {
		return resource.NewNullProperty()
	} else if node.Decode(&number) == nil {
		return resource.NewProperty(number)
	}
	return resource.NewProperty(node.Value)
}
