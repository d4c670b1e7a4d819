package terraform

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/prose"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

func rootReadme(pkg *model.Package, chart *chartModule, kinds []*kindModule) []byte {
	p := newPage(pkg.Name + " for Terraform and OpenTofu")
	p.paragraph("One plan and one apply bring up an operator and its resources on an empty cluster. This folder is a root\n" +
		"configuration. Add a `main.tf` to it, or copy `providers.tf` into your own configuration and adjust each `source`.\n" +
		"This outline has only the required fields; each module's README lists the rest.")

	file := hclwrite.NewEmptyFile()
	var installs []hclwrite.Tokens
	if len(pkg.Install.Extra) > 0 {
		exampleCall(file, "crds", CRDsDir, nil)
		installs = append(installs, reference("module", "crds"))
	}
	if chart != nil {
		body := exampleCall(file, "operator", ChartDir, chart.inputs)
		body.AppendNewline()
		body.SetAttributeRaw("helm_namespace", text(pkg.Install.Name))
		dependOn(body, installs)
		installs = []hclwrite.Tokens{reference("module", "operator")}
	}
	if kind := showcase(kinds); kind != nil {
		dependOn(exampleCall(file, "example", kind.dir, kind.inputs), installs)
	}
	p.hcl(file)
	p.paragraph(strings.TrimSpace(string(fixed("root/usage.md"))))

	p.printf("\n## Modules\n\n| Module | Creates |\n| --- | --- |\n")
	if chart != nil {
		p.printf("| [`%s`](%[1]s/README.md) | a release of the chart %s %s |\n", ChartDir, prose.Markdown(pkg.Install.Name), prose.Markdown(pkg.Install.Version))
	}
	if len(pkg.Install.Extra) > 0 {
		p.printf("| `%s` | the CRDs that no chart ships; leave it out if something else installs them |\n", CRDsDir)
	}
	for _, kind := range kinds {
		p.printf("| [`%s`](%[1]s/README.md) | %s, %s |\n", kind.dir, prose.Markdown(kind.CRD.Kind), prose.Code(kind.APIVersion()))
	}
	p.WriteString(prose.EmbeddedChart(pkg))
	return p.Bytes()
}

// showcase picks the kind for the first example: one that others refer to is likely to be where users start.
func showcase(kinds []*kindModule) *kindModule {
	if len(kinds) == 0 {
		return nil
	}
	return kinds[max(0, slices.IndexFunc(kinds, func(kind *kindModule) bool { return len(kind.References) > 0 }))]
}

func dependOn(body *hclwrite.Body, modules []hclwrite.Tokens) {
	if len(modules) > 0 {
		body.AppendNewline()
		body.SetAttributeRaw("depends_on", hclwrite.TokensForTuple(modules))
	}
}

func (p *page) hcl(file *hclwrite.File) { p.printf("\n```hcl\n%s```\n", file.Bytes()) }

func (m *chartModule) readme() []byte {
	p := newPage("The chart " + m.pkg.Install.Name + " " + m.pkg.Install.Version)
	p.paragraph(prose.Markdown(m.pkg.Chart.Description))
	p.paragraph("Each input is a top-level value of the chart. What you leave unset keeps the chart's default, except that\n" +
		"its CRDs are switched on, and are kept on destroy.")
	p.reference(m.inputs, m.options, chartOutputs())
	return p.Bytes()
}

func (m *kindModule) readme() []byte {
	p := newPage(m.CRD.Kind + " (" + m.APIVersion() + ")")
	if m.Deprecated != "" {
		p.paragraph("**Deprecated.** " + prose.Markdown(m.Deprecated))
	}
	p.paragraph(prose.Markdown(m.Description))
	file := hclwrite.NewEmptyFile()
	exampleCall(file, "example", m.dir, m.inputs)
	p.hcl(file)
	p.reference(m.inputs, m.options, m.outputs())
	return p.Bytes()
}
