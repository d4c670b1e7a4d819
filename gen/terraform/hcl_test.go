package terraform

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

func parseHCL(t *testing.T, name string, data []byte) *hclsyntax.Body {
	t.Helper()
	file, diags := hclsyntax.ParseConfig(data, name, hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatalf("%v\n%s", diags, data)
	}
	return file.Body.(*hclsyntax.Body)
}

// Whatever a field is called and however it is described, it gets a variable of its own, its description is plain
// text, and its value goes out under its exact name.
func TestTextStaysText(t *testing.T) {
	pieces := []string{"$", "${", "$${", "%{", "%", "{", "}", `"`, `\`, "\n", "\r", "\t", "#", "/*", "<<EOT", ".", "-", "é", "😀", "\x01",
		"a", "1", "for", "if", "null", "true", "source", "version", "keep_on_destroy", "_value"}
	random := rand.New(rand.NewPCG(8, 8))
	word := func() string {
		var out strings.Builder
		for range 1 + random.IntN(4) {
			out.WriteString(pieces[random.IntN(len(pieces))])
		}
		return out.String()
	}
	for range 400 {
		var fields []*model.Field
		for range 6 {
			if name := word(); !slices.ContainsFunc(fields, func(f *model.Field) bool { return f.Name == name }) {
				fields = append(fields, &model.Field{Name: name, Description: "x" + word() + word() + "x", Type: &model.Type{Kind: model.String}})
			}
		}
		all := inputs(fields, kindOptions)
		vars := map[string]cty.Value{}
		for i, block := range parseHCL(t, "variables.tf", variables(all, kindOptions)).Blocks {
			name := block.Labels[0]
			if _, twice := vars[name]; twice || !hclsyntax.ValidIdentifier(name) || slices.Contains(reservedNames, name) {
				t.Fatalf("bad variable name %q", name)
			}
			vars[name] = cty.NumberIntVal(int64(i))
			description, diags := block.Body.Attributes["description"].Expr.Value(nil)
			if diags.HasErrors() || i < len(fields) && !strings.HasPrefix(description.AsString(), fields[i].Description) {
				t.Fatalf("description %q became %#v: %v", fields[i].Description, description, diags)
			}
		}
		call := parseHCL(t, "main.tf", checkCall(chartDir, text(""), valueOf(all))).Blocks[0]
		value, diags := call.Body.Attributes["value"].Expr.Value(&hcl.EvalContext{Variables: map[string]cty.Value{"var": cty.ObjectVal(vars)}})
		for i, field := range fields {
			if diags.HasErrors() || !value.Type().HasAttribute(field.Name) || !value.GetAttr(field.Name).RawEquals(cty.NumberIntVal(int64(i))) {
				t.Fatalf("field %q is lost in %#v: %v", field.Name, value, diags)
			}
		}
	}
}

func TestSnake(t *testing.T) {
	for name, want := range map[string]string{
		"ClusterIssuer": "cluster_issuer", "HTTPRoute": "http_route", "EC2NodeClass": "ec2_node_class", "UUID": "uuid",
		"RefAsSecretStore": "ref_as_secret_store", "a-b": "a_b", "../x": "___x",
	} {
		if got := snake(name); got != want {
			t.Errorf("snake(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestMarkdownStaysText(t *testing.T) {
	if got, want := prose("# <b>a</b> |\n[b](c) `d`"), "\\# \\<b\\>a\\</b\\> \\| \\[b\\](c) \\`d\\`"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, want := code("a`|b"), "<code>a\\`\\|b</code>"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEqualRulesAreStoredOnce(t *testing.T) {
	object := func(members ...model.Literal) *model.Type {
		return &model.Type{Kind: model.Object, Fields: []*model.Field{{Name: "mode", Type: &model.Type{Kind: model.String, Enum: members}}}}
	}
	rules := newTable(false)
	if first := rules.add(object(`"a"`)); first != rules.add(object(`"a"`)) || first == rules.add(object(`"b"`)) {
		t.Errorf("objects must share a rule exactly when they allow the same values: %v", rules.lines)
	}
}
