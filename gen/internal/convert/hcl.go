package convert

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/terraform"
	"github.com/crd2sdk/crd2sdk/gen/internal/names"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/tfschema"
)

// HCL prints a program as calls of the modules, and objects of other kinds as resources of their provider. dirOf leads to
// the Terraform output that has a kind, or for nil to the program's own. The key of each Secret becomes the name of its variable.
func HCL(p *Program, dirOf func(*model.CRD) string) ([]byte, error) {
	h := &hclPrinter{Program: p, dirOf: dirOf, file: hclwrite.NewEmptyFile(), labels: map[*Object]string{}, variables: map[string]string{}, taken: map[string]bool{"crds": true}}
	for i, secret := range p.Secrets {
		name := h.unique("secret_" + secret.Key)
		h.variables[secret.Key], p.Secrets[i].Key = name, name
		body := h.block("variable", name)
		body.SetAttributeTraversal("type", traversal("string"))
		body.SetAttributeValue("sensitive", cty.True)
	}
	if p.Values != nil {
		h.chart()
	}
	if p.InstallsCRDs {
		h.module("crds", nil, terraform.CRDsDir)
	}
	for _, o := range p.Objects {
		h.object(o)
	}
	return hclwrite.Format(h.file.Bytes()), h.diags.Err()
}

type hclPrinter struct {
	*Program
	dirOf func(*model.CRD) string
	file  *hclwrite.File
	// labels has those of the objects so far, and variables the name of each secret by its key.
	labels    map[*Object]string
	variables map[string]string
	taken     map[string]bool
	// pos is that of the object that is being printed.
	pos   diag.Pos
	diags diag.List
}

func (h *hclPrinter) unique(wanted string) string {
	wanted = names.Snake(strings.ReplaceAll(wanted, ".", "_"))
	name := wanted
	for n := 2; h.taken[name]; n++ {
		name = wanted + "_" + strconv.Itoa(n)
	}
	h.taken[name] = true
	return name
}

func (h *hclPrinter) block(kind string, labels ...string) *hclwrite.Body {
	if len(h.file.Body().Blocks()) > 0 {
		h.file.Body().AppendNewline()
	}
	return h.file.Body().AppendNewBlock(kind, labels).Body()
}

func (h *hclPrinter) module(label string, kind *model.CRD, folder string) *hclwrite.Body {
	body := h.block("module", label)
	body.SetAttributeValue("source", cty.StringVal(h.dirOf(kind)+"/"+folder))
	return body
}

func (h *hclPrinter) chart() {
	body := h.module(h.Package.Root.Name, nil, terraform.ChartDir)
	if len(h.Values.Entries) > 0 || h.Removals != nil {
		body.AppendNewline()
	}
	others := h.arguments(body, h.Values)
	if h.Removals != nil {
		others.merge(h.Removals)
	}
	if len(others.Entries) > 0 {
		body.SetAttributeRaw("other_values", h.value(others, true))
	}
}

// arguments gives each declared entry to its variable, and returns the others.
func (h *hclPrinter) arguments(body *hclwrite.Body, v *Value) (others *Value) {
	others = &Value{Type: model.FreeForm(diag.Pos{})}
	for _, entry := range v.Entries {
		if entry.Field == nil {
			others.Entries = append(others.Entries, entry)
		} else {
			body.SetAttributeRaw(entry.Field.TerraformName, h.entry(entry.Value, false))
		}
	}
	return others
}

func (h *hclPrinter) object(o *Object) {
	if h.pos, h.labels[o] = o.pos, h.unique(o.Name+"_"+o.Kind); o.id.name == "" {
		h.diags.Errorf(o.pos, "this %s has no metadata.name, which Terraform needs", o.Kind)
		return
	}
	var (
		body  *hclwrite.Body
		after []hclwrite.Tokens
	)
	if o.Resource == nil {
		body = h.block("resource", "crd2sdk_object", h.labels[o])
		head := []hclwrite.ObjectAttrTokens{terraform.Attribute("apiVersion", hclText(o.APIVersion)), terraform.Attribute("kind", hclText(o.Kind))}
		body.SetAttributeRaw("manifest", hclwrite.TokensForObject(append(head, h.entries(o.Args, false)...)))
	} else {
		// The server ignores the namespace of a kind that has none, and the module refuses it.
		if metadata := o.Args.entry("metadata"); !o.Resource.CRD.Namespaced {
			metadata.Entries = slices.DeleteFunc(metadata.Entries, func(e Entry) bool { return e.Key == "namespace" })
		}
		body = h.module(h.labels[o], o.Resource.CRD, terraform.KindDir(o.Resource))
		body.AppendNewline()
		if others := h.arguments(body, o.Args); len(others.Entries) > 0 {
			body.SetAttributeRaw("other_fields", h.value(others, false))
		}
		if h.InstallsCRDs {
			after = append(after, hclwrite.TokensForTraversal(traversal("module", "crds")))
		}
	}
	for _, other := range o.DependsOn {
		after = append(after, hclwrite.TokensForTraversal(h.address(other)))
	}
	if len(after) > 0 {
		body.AppendNewline()
		body.SetAttributeRaw("depends_on", hclwrite.TokensForTuple(after))
	}
	if o.ImportID != "" {
		target := h.address(o)
		if o.Resource != nil {
			target = h.address(o, "crd2sdk_object", "this")
		}
		body = h.block("import")
		body.SetAttributeTraversal("to", target)
		body.SetAttributeValue("id", cty.StringVal(path.Join(o.APIVersion, o.Kind, o.ImportID)))
	}
}

func (h *hclPrinter) address(o *Object, below ...string) hcl.Traversal {
	root := "module"
	if o.Resource == nil {
		root = "crd2sdk_object"
	}
	return traversal(root, append([]string{h.labels[o]}, below...)...)
}

func traversal(root string, attributes ...string) hcl.Traversal {
	steps := hcl.Traversal{hcl.TraverseRoot{Name: root}}
	for _, name := range attributes {
		steps = append(steps, hcl.TraverseAttr{Name: name})
	}
	return steps
}

func hclText(text string) hclwrite.Tokens { return hclwrite.TokensForValue(cty.StringVal(text)) }

// entry prints the value of a key. keepsNulls is for other_values, which takes a null as it is.
func (h *hclPrinter) entry(v *Value, keepsNulls bool) hclwrite.Tokens {
	if v.Type.Kind == model.Any && !keepsNulls {
		return hclText(tfschema.ExplicitNull)
	}
	return h.value(v, keepsNulls)
}

func (h *hclPrinter) entries(v *Value, keepsNulls bool) (entries []hclwrite.ObjectAttrTokens) {
	for _, entry := range v.Entries {
		key := entry.Key
		if isSchema(v.Type) {
			key = strings.ReplaceAll(key, "_", "-") // The underscores are Pulumi's.
		}
		entries = append(entries, terraform.Attribute(key, h.entry(entry.Value, keepsNulls)))
	}
	return entries
}

func (h *hclPrinter) value(v *Value, keepsNulls bool) hclwrite.Tokens {
	switch {
	case v.Ref != nil:
		return hclwrite.TokensForTraversal(h.address(v.Ref.Target, v.Ref.TerraformOutput))
	case v.SecretKey != "":
		return hclwrite.TokensForTraversal(traversal("var", h.variables[v.SecretKey]))
	}
	switch v.Type.Kind {
	case model.Any:
		return hclwrite.TokensForIdentifier("null")
	case model.Object, model.Map:
		return hclwrite.TokensForObject(h.entries(v, keepsNulls))
	case model.List:
		items := make([]hclwrite.Tokens, len(v.Items))
		for i, item := range v.Items {
			items[i] = h.value(item, keepsNulls)
		}
		return hclwrite.TokensForTuple(items)
	case model.String:
		if v.Literal.Text() == tfschema.ExplicitNull && !keepsNulls {
			h.diags.Errorf(h.pos, "a module would send a null for the text %q", tfschema.ExplicitNull)
		}
		return hclText(v.Literal.Text())
	default: // JSON and HCL spell numbers and booleans alike.
		return hclwrite.Tokens{{Type: hclsyntax.TokenIdent, Bytes: []byte(v.Literal)}}
	}
}
