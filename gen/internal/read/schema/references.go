package schema

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// Document is a file of schemas.
type Document struct {
	// File names it in messages, and Address is what its references are relative to.
	File    string
	Address *url.URL
	Root    *yaml.Node
}

// Loader returns the document at an address, the same one each time. at is the $ref that leads there. It reports a
// document that cannot be had, and returns nil.
type Loader func(address *url.URL, at diag.Pos) *Document

// reference returns the schema that a $ref leads to, or nil.
func (d *decoder) reference(value *yaml.Node) *openapi3.SchemaRef {
	name, fragment, _ := strings.Cut(value.Value, "#")
	in, base := *d, withID(d.Root, name)
	if base == nil {
		if in.Document = d.other(name, value); in.Document == nil {
			return nil
		}
		base, in.referred = in.Root, true
	}
	target := follow(base, fragment)
	if target == nil && in.referred {
		d.diags.Warnf(yamldoc.Pos(d.File, value), "$ref %q leads nowhere, so this value is left open", value.Value)
		return nil
	} else if target == nil {
		d.errorf(value, "$ref %q leads nowhere", value.Value)
		return nil
	}
	if d.targets[target] == nil {
		d.targets[target] = &openapi3.SchemaRef{Ref: value.Value}
		in.fill(d.targets[target], target)
	}
	return d.targets[target]
}

// other loads the document that a $ref names.
func (d *decoder) other(name string, value *yaml.Node) *Document {
	if d.load == nil {
		d.errorf(value, "$ref %q leads out of this file; only references within it are followed", value.Value)
		return nil
	}
	address, err := d.Address.Parse(name)
	if err != nil {
		d.errorf(value, "$ref is no file name or address")
		return nil
	}
	return d.load(address, yamldoc.Pos(d.File, value))
}

// withID returns the schema below node that has the given $id; for none, node itself.
func withID(node *yaml.Node, id string) *yaml.Node {
	if id == "" {
		return node
	}
	return find(node, func(s *yaml.Node) bool {
		own := strings.TrimSuffix(yamldoc.Text(s, "$id"), "#")
		return own == id || strings.HasSuffix(own, "/"+id)
	})
}

// follow resolves a JSON pointer or an anchor.
func follow(node *yaml.Node, fragment string) *yaml.Node {
	if unescaped, err := url.PathUnescape(fragment); err == nil {
		fragment = unescaped
	}
	if fragment != "" && fragment[0] != '/' {
		return find(node, func(s *yaml.Node) bool {
			return yamldoc.Text(s, "$anchor") == fragment || yamldoc.Text(s, "$id") == "#"+fragment
		})
	}
	for _, step := range strings.Split(fragment, "/")[1:] {
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(yamldoc.Items(node)) {
			node = node.Content[i]
		} else {
			node = yamldoc.Get(node, strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~"))
		}
	}
	return node
}

func find(node *yaml.Node, matches func(*yaml.Node) bool) *yaml.Node {
	if matches(node) {
		return node
	}
	for _, child := range node.Content {
		if found := find(child, matches); found != nil {
			return found
		}
	}
	return nil
}
