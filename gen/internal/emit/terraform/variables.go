package terraform

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// option is a variable that steers a module. Its type and default are HCL.
type option struct {
	name, hclType, hclDefault, description string
	sensitive                              bool
}

// variables demands the required inputs, unless they may all come from elsewhere.
func variables(inputs []*model.Field, options []option, allOptional bool) []byte {
	file := hclwrite.NewEmptyFile()
	for _, in := range inputs {
		body := addBlock(file.Body(), "variable", in.TerraformName)
		body.SetAttributeValue("description", cty.StringVal(describe(in)))
		body.SetAttributeRaw("type", expression(typeConstraint(in.Type)))
		if !in.Required || allOptional {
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

func describe(in *model.Field) string {
	var parts []string
	if in.Deprecated {
		parts = append(parts, "Deprecated.")
	}
	if in.Description != "" {
		parts = append(parts, strings.TrimSpace(in.Description))
	}
	if in.TerraformName != in.Name {
		parts = append(parts, "Sets "+in.Name+".")
	}
	if leaf := in.Type.Leaf(); leaf.Kind == model.Object {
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
// to the provider.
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

// valueOf returns the object that the fields make up, each from its variable or its constant.
func valueOf(fields []*model.Field) hclwrite.Tokens {
	entries := make([]hclwrite.ObjectAttrTokens, len(fields))
	for i, field := range fields {
		if entries[i] = Attribute(field.Name, text(field.Constant.Text())); field.Constant == "" {
			entries[i].Value = reference("var", field.TerraformName)
		}
	}
	return hclwrite.TokensForObject(entries)
}
