package terraform

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// installLocals returns the install plan as the locals that the chart module's fixed part reads.
func installLocals(plan *model.Install, values hclwrite.Tokens) []byte {
	paths := valuePaths{}
	var settings, folders, unkept []hclwrite.Tokens
	for _, setting := range plan.Settings {
		settings = append(settings, paths.setting(setting))
	}
	for _, set := range plan.Applied {
		folders = append(folders, paths.crdSet(set))
	}
	for _, set := range plan.Rendered {
		if set.Unkept {
			unkept = append(unkept, paths.crdSet(set))
		}
	}

	name, address := plan.Name, plan.Chart
	if plan.Repo != "" {
		name, address = plan.Chart, ""
	}
	file := hclwrite.NewEmptyFile()
	locals := addBlock(file.Body(), "locals")
	locals.SetAttributeValue("chart", cty.ObjectVal(map[string]cty.Value{
		"name": cty.StringVal(name), "version": cty.StringVal(plan.Version), "archive": cty.StringVal(plan.Archive),
		"repository": textOrNull(plan.Repo), "address": textOrNull(address),
	}))
	for _, local := range []struct {
		name  string
		value hclwrite.Tokens
	}{
		{"settings", list(settings)}, {"folder_crds", list(folders)}, {"unkept_crds", list(unkept)},
		{"given", paths.given()}, {"values", values},
	} {
		locals.AppendNewline()
		locals.SetAttributeRaw(local.name, local.value)
	}
	return file.Bytes()
}

// valuePaths collects the chart values that the plan asks about, each under a key.
type valuePaths map[string]model.ValuePath

func (p valuePaths) key(path model.ValuePath) string {
	parts := make([]string, len(path))
	for i, part := range path {
		parts[i] = strings.ReplaceAll(part, ".", `\.`)
	}
	key := strings.Join(parts, ".")
	p[key] = path
	return key
}

func (p valuePaths) setting(setting model.Setting) hclwrite.Tokens {
	literal, _ := json.Marshal(setting.Value)
	value := hclwrite.TokensForValue(literalValue(model.Literal(literal)))
	nested := value
	for _, key := range slices.Backward(setting.Path) {
		nested = hclwrite.TokensForObject([]hclwrite.ObjectAttrTokens{Attribute(key, nested)})
	}
	var unless []string
	for _, path := range setting.Unless {
		unless = append(unless, p.key(path))
	}
	return hclwrite.TokensForObject([]hclwrite.ObjectAttrTokens{
		Attribute("key", text(p.key(setting.Path))), Attribute("value", value),
		Attribute("unless", textList(unless)), Attribute("values", nested),
	})
}

func (p valuePaths) crdSet(set model.CRDSet) hclwrite.Tokens {
	var when []hclwrite.Tokens
	for _, condition := range set.When {
		var switches []hclwrite.Tokens
		for _, s := range condition {
			switches = append(switches, hclwrite.TokensForValue(cty.ObjectVal(map[string]cty.Value{
				"key": cty.StringVal(p.key(s.Path)), "negated": cty.BoolVal(s.Negated), "default": cty.BoolVal(s.Default),
			})))
		}
		when = append(when, list(switches))
	}
	return hclwrite.TokensForObject([]hclwrite.ObjectAttrTokens{Attribute("names", textList(set.Names)), Attribute("when", list(when))})
}

// given maps each key to what the caller's two sources of values hold there, the stronger one last.
func (p valuePaths) given() hclwrite.Tokens {
	var entries []hclwrite.ObjectAttrTokens
	for _, key := range slices.Sorted(maps.Keys(p)) {
		var candidates []hclwrite.Tokens
		for _, source := range [][2]string{{"local", "values"}, {"var", "other_values"}} {
			traversal := hcl.Traversal{hcl.TraverseRoot{Name: source[0]}, hcl.TraverseAttr{Name: source[1]}}
			for _, part := range p[key] {
				traversal = append(traversal, hcl.TraverseIndex{Key: cty.StringVal(part)})
			}
			candidates = append(candidates, hclwrite.TokensForFunctionCall("try", hclwrite.TokensForTraversal(traversal), expression("null")))
		}
		entries = append(entries, Attribute(key, list(candidates)))
	}
	return hclwrite.TokensForObject(entries)
}

// list returns a tuple with an item on each line.
func list(items []hclwrite.Tokens) hclwrite.Tokens {
	if len(items) == 0 {
		return hclwrite.TokensForTuple(nil)
	}
	token := func(kind hclsyntax.TokenType, text string) *hclwrite.Token {
		return &hclwrite.Token{Type: kind, Bytes: []byte(text)}
	}
	tokens := hclwrite.Tokens{token(hclsyntax.TokenOBrack, "["), token(hclsyntax.TokenNewline, "\n")}
	for _, item := range items {
		// Formatting writes to tokens, so a shared one would take the spacing of its last use.
		for _, t := range item {
			tokens = append(tokens, token(t.Type, string(t.Bytes)))
		}
		tokens = append(tokens, token(hclsyntax.TokenComma, ","), token(hclsyntax.TokenNewline, "\n"))
	}
	return append(tokens, token(hclsyntax.TokenCBrack, "]"))
}

func textList(values []string) hclwrite.Tokens {
	items := make([]hclwrite.Tokens, len(values))
	for i, value := range values {
		items[i] = text(value)
	}
	return list(items)
}

func textOrNull(value string) cty.Value {
	if value == "" {
		return cty.NullVal(cty.String)
	}
	return cty.StringVal(value)
}
