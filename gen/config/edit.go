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

// Edit returns the text of c's file with one of c's keys, such as "chart.version", set to value. It changes no other
// byte, which encoding the document again would: that drops blank lines and moves comments.
func (c *Config) Edit(text []byte, key, value string) ([]byte, error) {
	want, err := ParseAll(c.File, text)
	if err != nil {
		return nil, err
	}
	index := slices.IndexFunc(want, func(other *Config) bool { return other.Name == c.Name })
	if index < 0 {
		return nil, diag.Diagnostic{Pos: diag.Pos{File: c.File}, Message: "the SDK " + c.Name + " is no longer in this file"}
	}
	path := strings.Split(key, ".")
	field := reflect.ValueOf(want[index]).Elem()
	for _, name := range path {
		field = field.FieldByIndex(keys(field.Type())[name].Index)
	}
	if field.String() == value {
		return text, nil
	}
	field.SetString(value)

	entry := yamldoc.Parse(c.File, text, &diag.List{})[0]
	if want[index].InList() {
		entry = yamldoc.Get(entry, listKey).Content[index]
	}
	body := bytes.TrimPrefix(text, []byte("\ufeff"))
	var spliced string
	if last := len(path) - 1; yamldoc.Get(entry, path[:last]...) != nil {
		spliced = splice(string(body), yamldoc.Get(entry, path[:last]...), path[last], value, strconv.Quote(value))
	} else {
		// The whole section is shared, and the entry gets one of its own.
		section := fmt.Sprintf("{%q: %q}", path[1], value)
		spliced = splice(string(body), entry, path[0], fmt.Sprintf("{%s: %q}", path[1], value), section)
	}
	edited := slices.Concat(text[:len(text)-len(body)], []byte(spliced))

	// Anchors, folded text and the like could make the edit mean something else.
	if got, err := ParseAll(c.File, edited); err == nil && slices.EqualFunc(got, want, sameSettings) {
		return edited, nil
	}
	return nil, diag.Diagnostic{Pos: want[index].Pos(key), Message: fmt.Sprintf("cannot set %s to %s; write it as plain text on a line of its own", key, value)}
}

func sameSettings(a, b *Config) bool {
	first, firstErr := a.Marshal()
	second, secondErr := b.Marshal()
	return firstErr == nil && secondErr == nil && bytes.Equal(first, second)
}

// splice sets a key of a mapping. A new key in a mapping with braces, which may be JSON, takes the value as asJSON has it.
func splice(text string, mapping *yaml.Node, key, value, asJSON string) string {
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
	after, follows := mapping.Content[0], false
	for k, v := range yamldoc.Pairs(mapping) {
		switch {
		case k.Value == key && v.Value != "":
			return rewrite(v, func(rest string) string { return strings.Replace(rest, v.Value, value, 1) })
		case k.Value == key && v.Style != 0:
			return rewrite(v, func(rest string) string { return rest[:1] + value + rest[1:] })
		case k.Value == key:
			return rewrite(k, func(rest string) string { return strings.Replace(rest, ":", ": "+value, 1) })
		case k.Value == "name" || k.Value == "ref":
			after, follows = k, true
		}
	}
	return rewrite(after, func(rest string) string {
		if mapping.Style == yaml.FlowStyle {
			return strconv.Quote(key) + ": " + asJSON + ", " + rest
		}
		newline := "\n"
		if strings.Contains(text, "\r\n") {
			newline = "\r\n"
		}
		nextLine := newline + strings.Repeat(" ", after.Column-1)
		if !follows {
			return key + ": " + value + nextLine + rest
		}
		return strings.TrimRight(rest, "\r\n") + nextLine + key + ": " + value + newline
	})
}
