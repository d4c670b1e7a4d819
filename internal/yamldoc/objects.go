package yamldoc

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// Objects returns the Kubernetes objects in a document: itself, or the items of a List or of a plain array.
func Objects(document *yaml.Node) (objects []*yaml.Node) {
	itemKind, isList := strings.CutSuffix(Text(document, "kind"), "List")
	items := Get(document, "items")
	if document.Kind == yaml.SequenceNode {
		items = document
	} else if !isList || items == nil {
		return []*yaml.Node{document}
	}
	for _, item := range Items(items) {
		// The API server leaves the type out of a typed list's items.
		if itemKind != "" && item.Kind == yaml.MappingNode && Get(item, "kind") == nil {
			item.Content = append(item.Content, String("apiVersion"), String(Text(document, "apiVersion")), String("kind"), String(itemKind))
		}
		objects = append(objects, Objects(item)...)
	}
	return objects
}

// String returns a node that holds text.
func String(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Style: yaml.DoubleQuotedStyle, Value: text}
}
