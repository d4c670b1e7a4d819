package nodejs

import (
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/prose"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/pschema"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/served"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// componentFiles hold the classes that install the chart and the CRDs, and the type names of the chart's values.
func componentFiles(pkg *model.Package, declared pschema.Sides) []fileset.File {
	m, sdk := newModule("."), served.ForClient(pkg)
	m.types.line(`export { otherFields, Provider as %s } from "./base";`, sdk.ProviderClass())
	m.code.line("exports.otherFields = base.otherFields;\nexports.%s = base.Provider;", sdk.ProviderClass())
	if chart := pkg.Chart; chart != nil {
		m.types.line("")
		m.types.comment("", prose.ChartSummary(chart), chart.Description)
		m.componentClass(chart.Component, sdk.ChartToken(), optional(chart.Inputs))
		m.types.comment(indent, chart.Status.Description)
		m.types.line("    readonly status: pulumi.Output<outputs.%s>;\n}", qualified(pkg.Root, chart.Status.Type.Name))
		m.types.line("\nexport type %sArgs = inputs.%sArgs;", chart.Component, qualified(pkg.Root, chart.Component))
	}
	if len(pkg.Install.Extra) > 0 {
		m.types.line("")
		m.types.comment("", prose.CRDsSummary)
		m.componentClass("CRDs", sdk.CRDsToken(), "?")
		m.types.line("}\n\nexport type CRDsArgs = base.CRDsArgs;")
	}
	m.typeNames(pkg.Root, declared)
	m.types.openInterfaces(pkg.Root, declared)
	return m.files("internal/component")
}

// componentClass leaves the declaration open for further members.
func (m *module) componentClass(class, token, optional string) {
	m.types.line("export declare class %s extends base.Component {", class)
	m.code.line("\nexports.%s = class %[1]s extends base.Component {", class)
	m.isInstance(class, token)
	m.types.line("    constructor(name: string, args%s: %sArgs, opts?: base.ComponentOptions);", optional, class)
	m.code.line("    constructor(name, args, opts) { super(%s, name, args, opts); }\n};", Quote(token))
}
