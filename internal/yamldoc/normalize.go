package yamldoc

import (
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/gen/diag"
)

// normalizer rewrites one document in place, so that readers meet only mappings, sequences and scalars.
type normalizer struct {
	file        string
	diags       *diag.List
	aliasNodes  int
	failed      bool
	lastKeyWins bool
	// stopped ends the walk once a limit is passed.
	stopped bool
}

func (n *normalizer) errorf(at *yaml.Node, format string, args ...any) {
	n.failed = true
	n.diags.Errorf(Pos(n.file, at), format, args...)
}

func (n *normalizer) node(node *yaml.Node, depth int, aliased bool) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		node, aliased = node.Alias, true
	}
	if aliased {
		n.aliasNodes++
	}
	switch {
	case n.stopped:
		return node
	case depth > MaxDepth:
		n.stopped = true
		n.errorf(node, "nested deeper than the limit of %d levels", MaxDepth)
		return node
	case n.aliasNodes > MaxAliasNodes:
		n.stopped = true
		n.errorf(node, "aliases expand to more than the limit of %d nodes", MaxAliasNodes)
		return node
	}
	// Kubernetes and Helm read the text that a !!binary value stands for.
	if node.Tag == "!!binary" {
		if text := ""; node.Decode(&text) == nil && utf8.ValidString(text) {
			node.Tag, node.Style, node.Value = "!!str", yaml.DoubleQuotedStyle, text
		}
	}
	for i, child := range node.Content {
		node.Content[i] = n.node(child, depth+1, aliased)
	}
	if node.Kind == yaml.MappingNode && !n.stopped {
		n.mapping(node)
	}
	return node
}

// mapping checks a mapping's keys, and folds in what its merge keys bring.
func (n *normalizer) mapping(node *yaml.Node) {
	lines := make(map[string]int, len(node.Content)/2)
	var merged []*yaml.Node
	var places map[string]int // in kept, by key; filled only once a key repeats
	kept := node.Content[:0]
	for key, value := range Pairs(node) {
		first, repeated := lines[key.Value]
		switch {
		case key.Kind == yaml.MappingNode && key.Style == yaml.FlowStyle:
			n.stopped = true
			n.errorf(key, templateMessage)
		case key.Kind != yaml.ScalarNode:
			n.errorf(key, "a key must be text")
		case key.Tag == "!!merge" && value.Kind == yaml.SequenceNode:
			merged = append(merged, value.Content...)
		case key.Tag == "!!merge":
			merged = append(merged, value)
		case repeated && n.lastKeyWins:
			n.diags.Warnf(Pos(n.file, key), "duplicate key %q, first at line %d; as in Helm, the last one counts", key.Value, first)
			if places == nil {
				places = map[string]int{}
			}
			for i := 2 * len(places); i < len(kept); i += 2 {
				places[kept[i].Value] = i
			}
			kept[places[key.Value]], kept[places[key.Value]+1] = key, value
		case repeated:
			n.errorf(key, "duplicate key %q, first at line %d", key.Value, first)
		default:
			lines[key.Value] = key.Line
			kept = append(kept, key, value)
		}
	}
	for _, source := range merged {
		if source.Kind != yaml.MappingNode {
			n.errorf(source, "<< can merge only mappings")
		}
		for key, value := range Pairs(source) {
			if _, set := lines[key.Value]; !set {
				lines[key.Value] = key.Line
				kept = append(kept, key, value)
			}
		}
	}
	node.Content = kept
}
