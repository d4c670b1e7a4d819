package decide

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// Tree is a chart's values, or an object, as encoding/json has them. Any part of it may be [Unknown].
type Tree struct{ Root any }

type unknown struct{}

// Unknown stands for a value that only the update will know.
var Unknown any = unknown{}

// lookup returns the value at a path. Below an unknown, every value is set and unknown.
func (t Tree) lookup(path ...string) (value any, set bool) {
	value = t.Root
	for _, key := range path {
		if value == Unknown {
			break
		}
		entries, _ := value.(map[string]any)
		if value, set = entries[key]; !set {
			return nil, false
		}
	}
	return value, true
}

// Text returns the string at a path, or "".
func (t Tree) Text(path ...string) string {
	value, _ := t.lookup(path...)
	text, _ := value.(string)
	return text
}

// Leaves returns the path of each value that is no object.
func (t Tree) Leaves() (paths [][]string) {
	entries, _ := t.Root.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if _, isObject := entries[key].(map[string]any); !isObject {
			paths = append(paths, []string{key})
		}
		for _, path := range (Tree{entries[key]}).Leaves() {
			paths = append(paths, slices.Insert(path, 0, key))
		}
	}
	return paths
}

// Truthy reads a value as a template's "if" does.
func Truthy(value any) bool {
	switch value := value.(type) {
	case []any:
		return len(value) > 0
	case map[string]any:
		return len(value) > 0
	}
	return value != nil && value != false && value != "" && value != 0.0
}

// GroupKind returns an object's "<kind>.<group>".
func (t Tree) GroupKind() string {
	group, _, _ := strings.Cut(t.Text("apiVersion"), "/")
	return t.Text("kind") + "." + group
}

// HookEvents returns when Helm creates an object that is a hook, and "" for any other.
func (t Tree) HookEvents() string { return t.Text("metadata", "annotations", "helm.sh/hook") }

// Unlisted returns the items of a List, or else the object itself.
func (t Tree) Unlisted() (objects []Tree) {
	value, _ := t.lookup("items")
	items, isList := value.([]any)
	if !isList || !strings.HasSuffix(t.Text("kind"), "List") {
		return []Tree{t}
	}
	for _, item := range items {
		objects = append(objects, Tree{item})
	}
	return objects
}

var documentStart = regexp.MustCompile(`(?m)^---`)

// ParseObjects returns the objects of a rendered manifest. Text that is no YAML is Helm's to report.
func ParseObjects(manifest string) (objects []Tree) {
	for _, text := range documentStart.Split(manifest, -1) {
		if object := ParseYAML([]byte(text)); object.Root != nil {
			objects = append(objects, object.Unlisted()...)
		}
	}
	return objects
}

// ParseYAML reads a document as Helm does: a bare no or off is false, and a repeated key is no error.
// Text that is no YAML gives the empty Tree.
func ParseYAML(text []byte) Tree {
	var document yaml.Node
	if yaml.Unmarshal(text, &document) != nil || len(document.Content) == 0 {
		return Tree{}
	}
	return Tree{fromYAML(document.Content[0], map[*yaml.Node]any{})}
}

func fromYAML(node *yaml.Node, anchors map[*yaml.Node]any) (value any) {
	switch node.Kind {
	case yaml.AliasNode:
		return anchors[node.Alias]
	case yaml.MappingNode:
		entries := map[string]any{}
		for pair := range slices.Chunk(node.Content, 2) {
			entries[pair[0].Value] = fromYAML(pair[1], anchors)
		}
		if inherited, merges := entries["<<"].(map[string]any); merges {
			delete(entries, "<<")
			inherited = maps.Clone(inherited)
			maps.Copy(inherited, entries)
			entries = inherited
		}
		value = entries
	case yaml.SequenceNode:
		items := []any{}
		for _, item := range node.Content {
			items = append(items, fromYAML(item, anchors))
		}
		value = items
	default:
		value = scalar(node)
	}
	if node.Anchor != "" {
		anchors[node] = value
	}
	return value
}

var booleans = map[string]bool{"true": true, "yes": true, "y": true, "on": true, "false": false, "no": false, "n": false, "off": false}

func scalar(node *yaml.Node) any {
	var number float64
	if on, isBool := booleans[strings.ToLower(node.Value)]; isBool && node.Style == 0 {
		return on
	} else if node.Tag == "!!null" {
		return nil
	} else if node.Decode(&number) == nil {
		return number
	}
	return node.Value
}
