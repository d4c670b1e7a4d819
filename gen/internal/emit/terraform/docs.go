package terraform

import (
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Example returns a call of a kind's module, as seen from the root of the output.
func Example(resource *model.Resource) []byte {
	file := hclwrite.NewEmptyFile()
	m := newKindModule(resource)
	exampleCall(file, "example", m.dir, m.inputs)
	return file.Bytes()
}

// ChartExample returns a call of the chart's module, as seen from the root of the output.
func ChartExample(pkg *model.Package) []byte {
	file := hclwrite.NewEmptyFile()
	body := exampleCall(file, "operator", ChartDir, pkg.Chart.Values.Fields)
	body.AppendNewline()
	body.SetAttributeRaw("helm_namespace", text(pkg.Install.Name))
	return file.Bytes()
}
