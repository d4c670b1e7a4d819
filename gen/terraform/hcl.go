package terraform

import (
	"embed"
	"encoding/json"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/crd2sdk/crd2sdk/gen/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// fixedFiles is the HCL that is the same for every package.
//
//go:embed fixed
var fixedFiles embed.FS

// fixed returns an embedded file. The names are constants, so a missing one fails every test.
func fixed(name string) []byte {
	data, _ := fixedFiles.ReadFile("fixed/" + name)
	return data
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

// attribute returns one entry of an object expression.
func attribute(name string, value hclwrite.Tokens) hclwrite.ObjectAttrTokens {
	// An object that opens with a bare "for" is read as a loop.
	if isIdentifier(name) && name != "for" {
		return hclwrite.ObjectAttrTokens{Name: hclwrite.TokensForIdentifier(name), Value: value}
	}
	return hclwrite.ObjectAttrTokens{Name: text(name), Value: value}
}

func isIdentifier(name string) bool { return name != "" && name == identifier(name) }

// identifier makes a name into one that Terraform takes for a variable or a module.
func identifier(name string) string {
	name = strings.Map(func(r rune) rune {
		if r == '-' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, name)
	if name == "" || name[0] == '-' || '0' <= name[0] && name[0] <= '9' {
		return "_" + name
	}
	return name
}

// snake turns "HTTPRoute" into "http_route", and "cert-manager" into "cert_manager".
func snake(name string) string {
	name = identifier(strings.ReplaceAll(name, "-", "_"))
	isUpper := func(i int) bool { return 'A' <= name[i] && name[i] <= 'Z' }
	isLower := func(i int) bool { return i < len(name) && 'a' <= name[i] && name[i] <= 'z' }
	var out strings.Builder
	for i := range len(name) {
		if i > 0 && isUpper(i) && name[i-1] != '_' && (!isUpper(i-1) || isLower(i+1)) {
			out.WriteByte('_')
		}
		out.WriteByte(name[i])
	}
	return strings.ToLower(out.String())
}

func literalValue(literal model.Literal) cty.Value {
	var value ctyjson.SimpleJSONValue
	if json.Unmarshal([]byte(literal), &value) != nil {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return value.Value
}
