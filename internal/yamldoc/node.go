package yamldoc

import (
	"iter"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/gen/diag"
)

// Pos returns where node is in file.
func Pos(file string, node *yaml.Node) diag.Pos {
	return diag.Pos{File: file, Line: node.Line, Column: node.Column}
}

// Pairs yields a mapping's keys and values, and nothing for any other node.
func Pairs(node *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		if node == nil || node.Kind != yaml.MappingNode {
			return
		}
		for i := 0; i+1 < len(node.Content); i += 2 {
			if !yield(node.Content[i], node.Content[i+1]) {
				return
			}
		}
	}
}

// Items returns a sequence's items, and nothing for any other node.
func Items(node *yaml.Node) []*yaml.Node {
	if node == nil || node.Kind != yaml.SequenceNode {
		return nil
	}
	return node.Content
}

// Get follows keys through nested mappings. It returns nil where one is missing.
func Get(node *yaml.Node, keys ...string) *yaml.Node {
	for _, name := range keys {
		parent := node
		node = nil
		for key, value := range Pairs(parent) {
			if key.Value == name {
				node = value
				break
			}
		}
	}
	return node
}

// Text returns the scalar that keys lead to, or "".
func Text(node *yaml.Node, keys ...string) string {
	if node = Get(node, keys...); IsNull(node) {
		return ""
	}
	return node.Value
}

// IsNull reports whether node is missing or null.
func IsNull(node *yaml.Node) bool {
	return node == nil || node.Kind == yaml.ScalarNode && node.Tag == "!!null"
}

// Without returns a copy of a mapping, less the given keys. The values are shared.
func Without(node *yaml.Node, keys ...string) *yaml.Node {
	copied := *node
	copied.Content = nil
	for key, value := range Pairs(node) {
		if !slices.Contains(keys, key.Value) {
			copied.Content = append(copied.Content, key, value)
		}
	}
	return &copied
}
