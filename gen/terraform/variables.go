package terraform

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// input is a variable that carries one top-level field of a resource or of the chart's values.
type input struct {
	name string
	*model.Field
}

// option is a variable that steers a module. Its type and default are HCL.
type option struct {
	name, hclType, hclDefault, description string
	sensitive                              bool
}

// reservedNames mean something else in a module block.
var reservedNames = []string{"_", "count", "depends_on", "for_each", "lifecycle", "locals", "provider", "providers", "source", "version"}

// inputs names a variable for each field: its wire name, wherever that is possible.
func inputs(fields []*model.Field, options []option) []input {
	taken := map[string]bool{}
	for _, name := range reservedNames {
		taken[name] = true
	}
	for _, o := range options {
		taken[o.name] = true
	}
	all := make([]input, len(fields))
	for i, field := range fields {
		all[i].Field = field
		if isIdentifier(field.Name) && !taken[field.Name] {
			all[i].name, taken[field.Name] = field.Name, true
		}
	}
	for i, field := range fields {
		for name := identifier(field.Name); all[i].name == ""; name += "_value" {
			if !taken[name] {
				all[i].name, taken[name] = name, true
			}
		}
	}
	return all
}

func variables(inputs []input, options []option) []byte {
	file := hclwrite.NewEmptyFile()
	for _, in := range inputs {
		body := addBlock(file.Body(), "variable", in.name)
		body.SetAttributeValue("description", cty.StringVal(in.description()))
		body.SetAttributeRaw("type", expression(typeConstraint(in.Type)))
		if !in.Required {
			body.SetAttributeRaw("default", expression("null"))
		}
	}
	for _, o := range options {
		body := addBlock(file.Body(), "variable", o.name)
		body.SetAttributeValue("description", cty.StringVal(o.description))
		body.SetAttributeRaw("type", expression(o.hclType))
		body.SetAttributeRaw("default", expression(o.hclDefault))
		if o.hclDefault != "null" {
			body.SetAttributeValue("nullable", cty.False)
		}
		if o.sensitive {
			body.SetAttributeValue("sensitive", cty.True)
		}
	}
	return file.Bytes()
}

func (in input) description() string {
	var parts []string
	if in.Deprecated {
		parts = append(parts, "Deprecated.")
	}
	if in.Description != "" {
		parts = append(parts, strings.TrimSpace(in.Description))
	}
	if in.name != in.Name {
		parts = append(parts, "Sets "+in.Name+".")
	}
	if leaf, _ := in.Type.Leaf(); leaf.Kind == model.Object {
		parts = append(parts, "README.md lists the fields, which are checked at plan time.")
	} else if len(in.Type.Enum) > 0 || len(parts) == 0 {
		parts = append(parts, "Takes "+expected(in.Type)+".")
	}
	if in.Default != "" && len(in.Default) <= longestDefault {
		parts = append(parts, "Default: "+string(in.Default))
	}
	return strings.Join(parts, "\n")
}

// typeConstraint returns Terraform's own type where that loses nothing. All that holds an object is "any", and left
// to the check module.
func typeConstraint(typ *model.Type) string {
	switch typ.Kind {
	case model.String:
		return "string"
	case model.Int, model.Number:
		return "number"
	case model.Bool:
		return "bool"
	case model.List, model.Map:
		// list(any) would force all items into one type.
		if elem := typeConstraint(typ.Elem); elem != "any" {
			return typ.Kind.String() + "(" + elem + ")"
		}
	}
	return "any"
}

// valueOf returns the object that the inputs make up, after the given entries.
func valueOf(inputs []input, first ...hclwrite.ObjectAttrTokens) hclwrite.Tokens {
	entries := slices.Clone(first)
	for _, in := range inputs {
		entries = append(entries, attribute(in.Name, reference("var", in.name)))
	}
	return hclwrite.TokensForObject(entries)
}

// output is a value that a module hands on.
type output struct {
	name, description string
	value             hclwrite.Tokens
}

// outputs can be known at plan time, and yet make whatever uses them wait for the resource.
func outputs(list []output, resource string) []byte {
	file := hclwrite.NewEmptyFile()
	for _, o := range list {
		body := addBlock(file.Body(), "output", o.name)
		body.SetAttributeValue("description", cty.StringVal(o.description))
		body.SetAttributeRaw("value", o.value)
		body.SetAttributeRaw("depends_on", expression("["+resource+"]"))
	}
	return file.Bytes()
}
