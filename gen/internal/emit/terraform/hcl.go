package terraform

import (
	"encoding/json"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/internal/names"
	"github.com/crd2sdk/crd2sdk/gen/model"
	templates "github.com/crd2sdk/crd2sdk/templates/terraform"
)

// fixed returns a file of templates/terraform. The names are constants, so a missing one fails every test.
func fixed(name string) []byte {
	data, _ := templates.Files.ReadFile(name)
	return data
}

// argument is an attribute whose value differs from module to module.
type argument struct {
	name  string
	value hclwrite.Tokens
}

// completed returns a fixed file, with further arguments in its first block.
func completed(name string, arguments ...argument) []byte {
	file, _ := hclwrite.ParseConfig(fixed(name), name, hcl.InitialPos)
	for _, a := range arguments {
		body := file.Body().Blocks()[0].Body()
		body.AppendNewline()
		body.SetAttributeRaw(a.name, a.value)
	}
	return file.Bytes()
}

// hclFile joins formatted pieces of HCL under the generated-code header.
func hclFile(path string, pieces ...[]byte) fileset.File {
	data := []byte("# " + fileset.Marker + "\n")
	for _, piece := range pieces {
		if len(piece) > 0 {
			data = slices.Concat(data, []byte("\n"), piece)
		}
	}
	return fileset.File{Path: path, Data: data}
}

// addBlock appends a block, with a blank line after the one before.
func addBlock(body *hclwrite.Body, kind string, labels ...string) *hclwrite.Body {
	if len(body.Blocks()) > 0 {
		body.AppendNewline()
	}
	return body.AppendNewBlock(kind, labels).Body()
}

// reference returns the tokens of a dotted name, such as var.spec.
func reference(root string, attributes ...string) hclwrite.Tokens {
	traversal := hcl.Traversal{hcl.TraverseRoot{Name: root}}
	for _, name := range attributes {
		traversal = append(traversal, hcl.TraverseAttr{Name: name})
	}
	return hclwrite.TokensForTraversal(traversal)
}

func text(value string) hclwrite.Tokens { return hclwrite.TokensForValue(cty.StringVal(value)) }

// expression returns the tokens of HCL that is written in this package. Text from an input never goes through it.
func expression(source string) hclwrite.Tokens {
	return hclwrite.Tokens{{Type: hclsyntax.TokenIdent, Bytes: []byte(source)}}
}

// Attribute returns one entry of an object expression.
func Attribute(name string, value hclwrite.Tokens) hclwrite.ObjectAttrTokens {
	// An object that opens with a bare "for" is read as a loop.
	if names.IsTerraformIdentifier(name) && name != "for" {
		return hclwrite.ObjectAttrTokens{Name: hclwrite.TokensForIdentifier(name), Value: value}
	}
	return hclwrite.ObjectAttrTokens{Name: text(name), Value: value}
}

func literalValue(literal model.Literal) cty.Value {
	var value ctyjson.SimpleJSONValue
	if json.Unmarshal([]byte(literal), &value) != nil {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return value.Value
}
