package golang

import (
	"fmt"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/prose"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// component writes the chart's component and its arguments.
func (f *file) component(chart *model.Chart) {
	var args []row
	for _, input := range chart.Inputs {
		args = append(args, f.argument(input, ownDoc(input)))
	}
	name, outputs := chart.Component, []*model.Field{chart.Status}
	doc := prose.Paragraphs(fmt.Sprintf("%s is a release of the Helm chart %s, version %s.", name, chart.Name, chart.Version), chart.Description)
	f.resourceType(name, doc, "ResourceState", outputs, args)
	chartStencil.stamp(f, chartBlanks{Name: name, StatusOutput: f.output(chart.Status.Type, false)})
	f.resourceFamily(name, outputs)
}
