package terraform

import (
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// exampleCall appends a call of the module in dir, as seen from the root, with each input that it requires.
func exampleCall(file *hclwrite.File, label, dir string, inputs []*model.Field) *hclwrite.Body {
	body := addBlock(file.Body(), "module", label)
	body.SetAttributeValue("source", cty.StringVal("./"+dir))
	for _, in := range inputs {
		if in.Required || in.Name == "spec" && in.Type.Kind == model.Object {
			body.AppendNewline()
			body.SetAttributeRaw(in.TerraformName, exampleValue(in.Type))
		}
	}
	return body
}

// exampleValue returns the least that a type takes.
func exampleValue(typ *model.Type) hclwrite.Tokens {
	if len(typ.Enum) > 0 {
		return hclwrite.TokensForValue(literalValue(typ.Enum[0]))
	}
	switch accepted(typ)[0] {
	case model.String:
		return text("example")
	case model.Int, model.Number:
		return expression("1")
	case model.Bool:
		return expression("true")
	case model.List:
		return hclwrite.TokensForTuple(nil)
	}
	var entries []hclwrite.ObjectAttrTokens
	for _, field := range typ.Fields {
		if field.Required {
			entries = append(entries, Attribute(field.Name, exampleValue(field.Type)))
		}
	}
	return hclwrite.TokensForObject(entries)
}
