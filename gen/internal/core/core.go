// Package core knows the Kubernetes types of pulumi-kubernetes, so that SDKs use them in place of copies.
// [Type] looks one up, [Match] finds the one that can stand for a schema's object.
package core

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

//go:generate go run ./catalog

// ImportPrefix, followed by a core module's path, is its Go import path.
const ImportPrefix = GoModule + "/go/kubernetes/"

// GoModule is the module of the core types.
const GoModule = "github.com/pulumi/pulumi-kubernetes/sdk/v4"

//go:embed catalog.txt
var catalogText string

type catalog struct {
	shapes map[string]*model.Shape
	// ordered keeps the order of catalog.txt.
	ordered []*model.Shape
	// byField holds the types of Kubernetes' own fields that hold objects, by field name.
	byField map[string][]*model.Type
}

// Version returns the release of pulumi-kubernetes that SDKs target, such as "v4.32.0".
func Version() string {
	version, _, _ := strings.Cut(catalogText, "\n")
	return strings.TrimSpace(version)
}

var load = sync.OnceValue(func() *catalog { return parseCatalog(catalogText, nil) })

// parseCatalog reads the types in text, whose fields may also have those of base.
func parseCatalog(text string, base map[string]*model.Shape) *catalog {
	c := &catalog{shapes: map[string]*model.Shape{}, byField: map[string][]*model.Type{}}
	maps.Copy(c.shapes, base)
	modules := map[string]*model.Module{}
	var fieldLists [][]string
	for _, line := range strings.Split(strings.TrimSpace(text), "\n")[1:] {
		words := strings.Fields(line)
		path, name, _ := strings.Cut(words[0], ".")
		if modules[path] == nil {
			modules[path] = &model.Module{Path: path, Name: strings.ReplaceAll(path, "/", ""), Role: model.CoreModule}
		}
		forms := strings.Split(strings.Trim(words[2], "[]"), ",")
		shape := &model.Shape{Name: name, KubernetesName: words[1], Module: modules[path], Ptr: slices.Contains(forms, "Ptr")}
		if slices.Contains(onlyInGo, words[1]) {
			shape.KubernetesName = ""
		}
		shape.Type = &model.Type{Kind: model.Object, Name: name, Shape: shape}
		for _, nesting := range []model.Nesting{{model.List}, {model.Map}} {
			if slices.Contains(forms, nesting.Suffix()) {
				shape.Collections = append(shape.Collections, model.Collection{Nesting: nesting, Name: name + nesting.Suffix()})
			}
		}
		c.shapes[words[0]], c.ordered, fieldLists = shape, append(c.ordered, shape), append(fieldLists, words[3:])
	}
	for i, shape := range c.ordered {
		for _, text := range fieldLists[i] {
			c.addField(shape.Type, text)
		}
		shape.Type.SortFields()
	}
	return c
}

// onlyInGo are the types that the npm package lacks. tests/typescript holds the whole catalog against that package.
var onlyInGo = []string{
	"APIGroup", "APIResource", "ComponentCondition", "ComponentStatus", "DeleteOptions", "FieldSelectorRequirement",
	"GroupVersionForDiscovery", "Preconditions", "ServerAddressByClientCIDR",
}

func (c *catalog) addField(owner *model.Type, text string) {
	parts := strings.Split(text, ":")
	spelling, optional := strings.CutPrefix(parts[2], "*")
	t := c.parse(spelling)
	if t == nil {
		t = &model.Type{}
	}
	// Go does not show whether a list, a map or an untyped field is required.
	owner.Fields = append(owner.Fields, &model.Field{Name: parts[0], GoName: parts[1], Type: t, Required: !optional && t.Elem == nil && t.Kind != model.Any})
	leaf := t.Leaf()
	if leaf.Kind == model.Object && !slices.ContainsFunc(c.byField[parts[0]], func(known *model.Type) bool {
		return known.Leaf() == leaf && slices.Equal(known.Nesting(), t.Nesting())
	}) {
		c.byField[parts[0]] = append(c.byField[parts[0]], t)
	}
}

// parse returns a type that shares the catalog's objects.
func (c *catalog) parse(spelling string) *model.Type {
	for prefix, kind := range map[string]model.Kind{"[]": model.List, "map[string]": model.Map} {
		if rest, found := strings.CutPrefix(spelling, prefix); found {
			if elem := c.parse(rest); elem != nil {
				return &model.Type{Kind: kind, Elem: elem}
			}
			return nil
		}
	}
	for _, kind := range []model.Kind{model.Any, model.String, model.Int, model.Number, model.Bool} {
		if spelling == kind.String() {
			return &model.Type{Kind: kind}
		}
	}
	if spelling == "quantity" {
		return &model.Type{Kind: model.String, Quantity: true}
	}
	if spelling == "int-or-string" {
		return &model.Type{Accepts: []model.Kind{model.String, model.Int}}
	}
	if shape := c.shapes[spelling]; shape != nil {
		return shape.Type
	}
	return nil
}

// Type returns a new copy of the type with the given spelling, or nil if there is none. A spelling is a core type's
// ID ("core/v1.Toleration"), "string", "integer", "number", "boolean", "int-or-string" or "any", perhaps behind
// "[]" and "map[string]".
func Type(spelling string) *model.Type {
	if t := load().parse(spelling); t != nil {
		return t.Clone()
	}
	return nil
}

// Metadata returns the type of an object's metadata. It is shared, and must not be changed.
func Metadata() *model.Type { return load().shapes["meta/v1.ObjectMeta"].Type }
