package nodejs

import (
	"fmt"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// componentFile holds the classes that install the chart and the CRDs, and the type names of the chart's values.
func componentFile(pkg *model.Package, declared sides) fileset.File {
	var top []*model.Field
	if pkg.Chart != nil {
		top = pkg.Chart.Values.Fields
	}
	names := newAliases(pkg.Root, top, declared)

	var s source
	s.line(`import type * as pulumi from "@pulumi/pulumi";`)
	s.line(`import * as base from "./base";`)
	names.imports(&s, ".")
	if pkg.Chart != nil {
		s.line("")
		s.chartClass(pkg.Chart, pkg.Root)
	}
	if len(pkg.Install.Extra) > 0 {
		s.line("")
		s.crdsClass(pkg.Install.CRDsToken)
	}
	s.line("\n%s", strings.TrimSpace(names.String()))
	s.openInterfaces(pkg.Root, declared)
	return typeScriptFile("internal/component.ts", s.Bytes())
}

func (s *source) chartClass(chart *model.Chart, root *model.Module) {
	summary := fmt.Sprintf("Installs the Helm chart %s %s with its CRDs. This SDK's resources for the same provider wait for it.", chart.Name, chart.Version)
	s.comment("", summary, chart.Description)
	s.line("export class %s extends base.Component {", chart.Component)
	s.isInstance(chart.Component, chart.Token)
	s.comment(indent, chart.Status.Description)
	s.line("    declare readonly status: pulumi.Output<outputs.%s>;\n", qualified(root, chart.Status.Type.Shape.Name))
	s.line("    constructor(name: string, args%s: %sArgs, opts?: pulumi.ComponentResourceOptions) {", optional(chart.Inputs), chart.Component)
	s.line("        super(%s, name, opts, (body, self) => body.installChart(self, name, args ?? {}, opts));", Quote(chart.Token))
	s.line("    }\n}")
	s.line("\nexport type %sArgs = inputs.%sArgs;", chart.Component, qualified(root, chart.Component))
}

func (s *source) crdsClass(token string) {
	s.comment("", "Installs the CustomResourceDefinitions of this SDK that no chart ships. This SDK's resources for the same provider wait for them.")
	s.line("export class CRDs extends base.Component {")
	s.isInstance("CRDs", token)
	s.line("    constructor(name: string, args?: CRDsArgs, opts?: pulumi.ComponentResourceOptions) {")
	s.line("        super(%s, name, opts, (body, self) => body.installCRDs(self, name, args ?? {}, opts));", Quote(token))
	s.line("    }\n}")
	s.line("\nexport type CRDsArgs = base.CRDsArgs;")
}
