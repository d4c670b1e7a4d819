package yamldoc

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Tag returns a scalar's type as Kubernetes and Helm see it: "!!str", "!!int", "!!float", "!!bool" or "!!null".
// They read YAML 1.1, in which a bare yes or off is a boolean, and they keep a date as text.
func Tag(node *yaml.Node) string {
	switch node.Tag {
	case "!!int", "!!float", "!!bool", "!!null":
		return node.Tag
	}
	if node.Style == 0 && len(node.Value) <= len("false") {
		if _, isBool := boolWords[node.Value]; isBool {
			return "!!bool"
		}
	}
	return "!!str"
}

// Bool returns the value of a boolean scalar, and whether node is one.
func Bool(node *yaml.Node) (value, ok bool) {
	if node == nil || node.Kind != yaml.ScalarNode || Tag(node) != "!!bool" {
		return false, false
	}
	return boolWords[node.Value], true
}

var boolWords = map[string]bool{
	"true": true, "True": true, "TRUE": true, "yes": true, "Yes": true, "YES": true, "y": true, "Y": true,
	"on": true, "On": true, "ON": true,
	"false": false, "False": false, "FALSE": false, "no": false, "No": false, "NO": false, "n": false, "N": false,
	"off": false, "Off": false, "OFF": false,
}

// JSON returns a node from [Parse] as compact JSON with sorted keys, so that equal values give equal bytes.
func JSON(node *yaml.Node) []byte {
	var w jsonWriter
	w.encoder = json.NewEncoder(&w.Buffer)
	w.encoder.SetEscapeHTML(false)
	w.node(node)
	return w.Bytes()
}

type jsonWriter struct {
	bytes.Buffer
	encoder *json.Encoder
}

func (w *jsonWriter) node(node *yaml.Node) {
	switch node.Kind {
	case yaml.MappingNode:
		keys := make([]int, 0, 16)
		for at := 0; at+1 < len(node.Content); at += 2 {
			keys = append(keys, at)
		}
		slices.SortFunc(keys, func(a, b int) int { return strings.Compare(node.Content[a].Value, node.Content[b].Value) })
		w.WriteByte('{')
		for i, at := range keys {
			w.comma(i)
			w.text(node.Content[at].Value)
			w.WriteByte(':')
			w.node(node.Content[at+1])
		}
		w.WriteByte('}')
	case yaml.SequenceNode:
		w.WriteByte('[')
		for i, item := range node.Content {
			w.comma(i)
			w.node(item)
		}
		w.WriteByte(']')
	default:
		w.scalar(node)
	}
}

func (w *jsonWriter) scalar(node *yaml.Node) {
	switch Tag(node) {
	case "!!null":
		w.WriteString("null")
	case "!!bool":
		w.encode(boolWords[node.Value])
	case "!!int", "!!float":
		var number any
		// JSON has no .inf or .nan: they stay text.
		if node.Decode(&number) != nil || !w.encode(number) {
			w.text(node.Value)
		}
	default:
		w.text(node.Value)
	}
}

// text spares the encoder what needs no escape but that of a quote or a line's end, which is nearly all.
func (w *jsonWriter) text(text string) {
	start, done := w.Len(), 0
	w.WriteByte('"')
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"' || c == '\n':
			w.WriteString(text[done:i])
			if done = i + 1; c == '"' {
				w.WriteString(`\"`)
			} else {
				w.WriteString(`\n`)
			}
		case c < ' ' || c > '~' || c == '\\':
			w.Truncate(start)
			w.encode(text)
			return
		}
	}
	w.WriteString(text[done:])
	w.WriteByte('"')
}

func (w *jsonWriter) comma(index int) {
	if index > 0 {
		w.WriteByte(',')
	}
}

func (w *jsonWriter) encode(value any) (ok bool) {
	if w.encoder.Encode(value) != nil {
		return false
	}
	w.Truncate(w.Len() - len("\n"))
	return true
}
