package golang

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// root writes the root package's documentation and components.
func (f *file) root(pkg *model.Package) {
	f.packageDoc = fmt.Sprintf("Package %s installs %s with Pulumi. The packages below it hold the resources of each API group and version.", f.module.Name, pkg.Name)
	f.stamp(rootStencil, strconv.Quote(pkg.Version))
	if pkg.Chart != nil {
		f.component(pkg.Chart)
	}
	if pkg.Install != nil && len(pkg.Install.Extra) > 0 {
		f.stamp(crdsStencil, "CRDs")
	}
}

func (f *file) component(chart *model.Chart) {
	var args []row
	for _, value := range chart.Values.Fields {
		args = append(args, f.argument(value, ownDoc(value)))
	}
	args = append(args, f.argument(chart.HelmOptions, ownDoc(chart.HelmOptions)))
	status := *chart.Status
	status.Required, status.Description = true, cmp.Or(status.Description, "The state of the release.")
	outputs := []*model.Field{&status}

	name := chart.Component
	doc := paragraphs(fmt.Sprintf("%s is a release of the Helm chart %s, version %s.", name, chart.Name, chart.Version), chart.Description)
	f.resourceType(name, doc, "ResourceState", outputs, args)
	f.stamp(componentStencil, name, f.output(status.Type, false))
	f.resourceFamily(name, outputs)
}

// rootStencil takes the quoted version.
var rootStencil = newStencil(func() []jen.Code {
	return []jen.Code{
		jen.Comment("//go:embed all:"+assetsFolder).Line().Var().Id("assets").Qual(embedPath, "FS"),
		jen.Comment("Version returns the version of this SDK.").Line().Func().Id("Version").Params().String().Block(jen.Return(jen.Id(slot1))),
	}
})

// componentStencil takes the component's name and its status output.
var componentStencil = newStencil(func() []jen.Code {
	return []jen.Code{
		jen.Comment("New" + slot1 + " installs the chart with its CRDs. This SDK's resources for the same provider wait for it.").Line().
			Add(constructor("New"+slot1, []jen.Code{argsParameter()}, defaultArgs(), jen.Id("r").Dot("install").Call(jen.Id("ctx"), jen.Id("name"), jen.Op("*").Id("args"), jen.Id("opts")))),
		jen.Func().Params(jen.Id("r").Op("*").Id(slot1)).Id("install").Params(
			jen.Id("ctx").Op("*").Add(pulumi("Context")), jen.Id("name").String(), jen.Id("values").Id(slot1+"Args"), jen.Id("opts").Index().Add(pulumi("ResourceOption")),
		).Error().Block(
			jen.Id("helmOptions").Op(":=").Id("values").Dot("HelmOptions"),
			jen.Id("values").Dot("HelmOptions").Op("=").Nil(),
			jen.List(jen.Id("status"), jen.Err()).Op(":=").Qual(installPath, "Chart").Call(
				jen.Id("ctx"), jen.Id("assets"), jen.Id("name"), jen.Id("values"), jen.Id("helmOptions"), jen.Id("r"), jen.Id("opts")),
			jen.If(jen.Err().Op("==").Nil()).Block(
				jen.Id("r").Dot("Status").Op("=").Id(slot2).Call(wire("As", jen.Id("status"), jen.Id(slot2).Values().Dot("ElementType").Call(), jen.Lit("status")))),
			jen.Return(jen.Err()),
		),
	}
})

// crdsStencil takes the component's name.
var crdsStencil = newStencil(func() []jen.Code {
	return []jen.Code{
		jen.Comment(slot1 + " is the CustomResourceDefinitions of this SDK that no chart ships.").Line().Type().Id(slot1).Struct(pulumi("ResourceState")),
		jen.Comment(slot1+"Args is the arguments of New"+slot1+".").Line().Type().Id(slot1+"Args").Struct(
			jen.Comment("DeleteCrds deletes the CRDs when the component is destroyed, and with them every object of their kinds,"),
			jen.Comment("whoever owns it. By default they stay."),
			jen.Id("DeleteCrds").Bool(),
		),
		jen.Comment("New" + slot1 + " creates or upgrades the CRDs. This SDK's resources for the same provider wait for them. args may be nil.").Line().
			Add(constructor("New"+slot1, []jen.Code{argsParameter()}, defaultArgs(), jen.Qual(installPath, "CRDs").Call(
				jen.Id("ctx"), jen.Id("assets"), jen.Id("name"), jen.Id("args").Dot("DeleteCrds"), jen.Id("r"), jen.Id("opts")))),
	}
})
