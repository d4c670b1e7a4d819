package terraform

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/lower"
	"github.com/crd2sdk/crd2sdk/gen/internal/names"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/templates/go/decide"
)

func parseHCL(t *testing.T, name string, data []byte) *hclsyntax.Body {
	t.Helper()
	file, diags := hclsyntax.ParseConfig(data, name, hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatalf("%v\n%s", diags, data)
	}
	return file.Body.(*hclsyntax.Body)
}

// named names fields as those of an open kind or of a chart, and returns them with the options of that module.
func named(t *testing.T, fields []*model.Field, ofKind bool) ([]*model.Field, []option) {
	root, pkg, options := &model.Type{Kind: model.Object, Open: true, Fields: fields}, &model.Package{Name: "sample"}, chartOptions("sample")
	root.SortFields()
	if ofKind {
		crd := &model.CRD{Group: "example.com", Kind: "A"}
		crd.Versions = []*model.Resource{{CRD: crd, Version: "v1", Type: root}}
		pkg.CRDs, options = []*model.CRD{crd}, append(slices.Clone(kindOptions), otherFields)
	} else {
		pkg.Chart = &model.Chart{Values: root, HelmOptions: &model.Field{Type: &model.Type{}}, Status: &model.Field{Type: &model.Type{}}}
	}
	var diags diag.List
	lower.Package(pkg, &config.Config{}, &diags)
	if names.Assign(pkg, names.Ledger{}, &diags); diags.Err() != nil {
		t.Fatal(diags.Err())
	}
	return root.Fields, options
}

// Whatever a field is called and however it is described, it gets a variable of its own, its description is plain
// text, and its value goes out under its exact name.
func TestTextStaysText(t *testing.T) {
	pieces := []string{"$", "${", "$${", "%{", "%", "{", "}", `"`, `\`, "\n", "\r", "\t", "#", "/*", "<<EOT", ".", "-", "é", "😀", "\x01",
		"a", "1", "for", "if", "null", "true", "source", "version", "_value"}
	for _, o := range slices.Concat(kindOptions, chartOptions(""), []option{otherFields}) {
		pieces = append(pieces, o.name)
	}
	random := rand.New(rand.NewPCG(8, 8))
	word := func() string {
		var out strings.Builder
		for range 1 + random.IntN(4) {
			out.WriteString(pieces[random.IntN(len(pieces))])
		}
		return out.String()
	}
	for round := range 400 {
		var fields []*model.Field
		for range 6 {
			if name := word(); !slices.ContainsFunc(fields, func(f *model.Field) bool { return f.Name == name }) {
				fields = append(fields, &model.Field{Name: name, Description: "x" + word() + word() + "x", Type: &model.Type{Kind: model.String}})
			}
		}
		all, options := named(t, fields, round%2 == 0)
		vars := map[string]cty.Value{}
		for i, block := range parseHCL(t, "variables.tf", variables(all, options, false)).Blocks {
			name := block.Labels[0]
			if _, twice := vars[name]; twice || !hclsyntax.ValidIdentifier(name) || slices.Contains([]string{"source", "version"}, name) {
				t.Fatalf("bad variable name %q", name)
			}
			vars[name] = cty.NumberIntVal(int64(i))
			description, diags := block.Body.Attributes["description"].Expr.Value(nil)
			if diags.HasErrors() || i < len(fields) && !strings.HasPrefix(description.AsString(), fields[i].Description) {
				t.Fatalf("description %q became %#v: %v", fields[i].Description, description, diags)
			}
		}
		call := parseHCL(t, "main.tf", completed("kind/main.tf", argument{"value", valueOf(all)})).Blocks[0]
		value, diags := call.Body.Attributes["value"].Expr.Value(&hcl.EvalContext{Variables: map[string]cty.Value{"var": cty.ObjectVal(vars)}})
		for i, field := range fields {
			if diags.HasErrors() || !value.Type().HasAttribute(field.Name) || !value.GetAttr(field.Name).RawEquals(cty.NumberIntVal(int64(i))) {
				t.Fatalf("field %q is lost in %#v: %v", field.Name, value, diags)
			}
		}
	}
}

func TestEqualRulesAreStoredOnce(t *testing.T) {
	object := func(members ...model.Literal) *model.Type {
		return &model.Type{Kind: model.Object, Fields: []*model.Field{{Name: "mode", Type: &model.Type{Kind: model.String, Enum: members}}}}
	}
	root := &model.Type{Kind: model.Object, Fields: []*model.Field{{Name: "a", Type: object(`"a"`)}, {Name: "b", Type: object(`"b"`)}, {Name: "c", Type: object(`"a"`)}}}
	rules := rulesOf(root)
	if ids := rules[len(rules)-1].Fields; ids["a"] != ids["c"] || ids["a"] == ids["b"] {
		t.Errorf("objects must share a rule exactly when they allow the same values: %+v", rules)
	}
}

func TestChartObjectsTakeWhatTheChartDoes(t *testing.T) {
	for _, c := range []struct {
		object           model.Type
		others, required bool
	}{
		{model.Type{}, false, true},
		{model.Type{Open: true}, true, true},
		{model.Type{Open: true, Exact: true}, false, true},
		{model.Type{Partial: true}, false, false},
	} {
		c.object.Kind, c.object.Fields = model.Object, []*model.Field{{Name: "name", Required: true, Type: &model.Type{Kind: model.String}}}
		takes := func(values string) bool {
			tree := decide.ParseYAML([]byte(values))
			return len(rulesOf(&c.object).Check(tree, tree)) == 0
		}
		if !takes("{name: a}") || takes("{name: 1}") || takes("{name: a, other: b}") != c.others || takes("{}") == c.required {
			t.Errorf("%+v has the rules %+v", c.object, rulesOf(&c.object))
		}
	}
}
