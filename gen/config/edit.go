package config

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// SchemaURL is where editors find the JSON Schema of the configuration.
const SchemaURL = "https://raw.githubusercontent.com/crd2sdk/crd2sdk/main/gen/config/crd2sdk.schema.json"

// Marshal returns the text of a new configuration file.
func (c *Config) Marshal() ([]byte, error) {
	text := bytes.NewBufferString("# yaml-language-server: $schema=" + SchemaURL + "\n")
	encoder := yaml.NewEncoder(text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(c), encoder.Close())
	return text.Bytes(), err
}

// Edit returns the text of a configuration file with one key, such as "chart.version", set to value. It changes
// no other byte, which encoding the document again would: that drops blank lines and moves comments.
func Edit(file string, text []byte, key, value string) ([]byte, error) {
	want, err := Parse(file, text)
	if err != nil {
		return nil, err
	}
	path := strings.Split(key, ".")
	field := reflect.ValueOf(want).Elem()
	for _, name := range path {
		field = field.FieldByIndex(keys(field.Type())[name].Index)
	}
	if field.String() == value {
		return text, nil
	}
	field.SetString(value)

	root := yamldoc.Parse(file, text, &diag.List{})[0]
	body := bytes.TrimPrefix(text, []byte("\ufeff"))
	spliced := splice(string(body), yamldoc.Get(root, path[:len(path)-1]...), path[len(path)-1], value)
	edited := slices.Concat(text[:len(text)-len(body)], []byte(spliced))

	// Anchors, folded text and the like could make the edit mean something else.
	if got, err := Parse(file, edited); err == nil {
		wanted, _ := want.Marshal()
		if result, err := got.Marshal(); err == nil && bytes.Equal(result, wanted) {
			return edited, nil
		}
	}
	return nil, diag.Diagnostic{Pos: want.Pos(key), Message: fmt.Sprintf("cannot set %s to %s; write it as plain text on a line of its own", key, value)}
}

func splice(text string, mapping *yaml.Node, key, value string) string {
	if mapping == nil || len(mapping.Content) == 0 {
		return text
	}
	lines := strings.SplitAfter(text, "\n")
	rewrite := func(at *yaml.Node, change func(rest string) string) string {
		if at.Line <= len(lines) {
			line := []rune(lines[at.Line-1])
			column := min(at.Column-1, len(line))
			lines[at.Line-1] = string(line[:column]) + change(string(line[column:]))
		}
		return strings.Join(lines, "")
	}
	// A new key follows the name or address that it belongs to.
	after := mapping.Content[0]
	for k, v := range yamldoc.Pairs(mapping) {
		switch {
		case k.Value == key && v.Value != "":
			return rewrite(v, func(rest string) string { return strings.Replace(rest, v.Value, value, 1) })
		case k.Value == key && v.Style != 0:
			return rewrite(v, func(rest string) string { return rest[:1] + value + rest[1:] })
		case k.Value == key:
			return rewrite(k, func(rest string) string { return strings.Replace(rest, ":", ": "+value, 1) })
		case k.Value == "name" || k.Value == "ref":
			after = k
		}
	}
	return rewrite(after, func(rest string) string {
		if mapping.Style == yaml.FlowStyle {
			return strconv.Quote(key) + ": " + strconv.Quote(value) + ", " + rest
		}
		newline := "\n"
		if strings.Contains(text, "\r\n") {
			newline = "\r\n"
		}
		return strings.TrimRight(rest, "\r\n") + newline + strings.Repeat(" ", after.Column-1) + key + ": " + value + newline
	})
}
