package convert

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/terraform"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// ValuesHCL prints a program's chart values as a call of the chart's module. dir leads to the Terraform output.
func ValuesHCL(p *Program, dir string) []byte {
	file := hclwrite.NewEmptyFile()
	body := file.Body().AppendNewBlock("module", []string{p.Package.Root.Name}).Body()
	body.SetAttributeValue("source", cty.StringVal(dir+"/"+terraform.ChartDir))
	if len(p.Values.Entries) > 0 || p.Removals != nil {
		body.AppendNewline()
	}
	for _, entry := range p.Values.Entries {
		body.SetAttributeRaw(entry.Field.TerraformName, hclValue(entry.Value))
	}
	if p.Removals != nil {
		body.SetAttributeRaw("other_values", hclValue(p.Removals))
	}
	return hclwrite.Format(file.Bytes())
}

func hclValue(v *Value) hclwrite.Tokens {
	switch v.Type.Kind {
	case model.Any:
		return hclwrite.TokensForIdentifier("null")
	case model.Object, model.Map:
		entries := make([]hclwrite.ObjectAttrTokens, len(v.Entries))
		for i, entry := range v.Entries {
			entries[i] = terraform.Attribute(entry.Key, hclValue(entry.Value))
		}
		return hclwrite.TokensForObject(entries)
	case model.List:
		items := make([]hclwrite.Tokens, len(v.Items))
		for i, item := range v.Items {
			items[i] = hclValue(item)
		}
		return hclwrite.TokensForTuple(items)
	case model.String:
		return hclwrite.TokensForValue(cty.StringVal(v.Literal.Text()))
	default: // JSON and HCL spell numbers and booleans alike.
		return hclwrite.Tokens{{Type: hclsyntax.TokenIdent, Bytes: []byte(v.Literal)}}
	}
}
