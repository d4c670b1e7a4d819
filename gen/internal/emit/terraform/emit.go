// Package terraform writes modules for Terraform and OpenTofu: one for the chart, one for each kind, and the
// configuration of their providers. They are thin, and internal/tfprovider does their work. HCL that is the same for every package is in
// templates/terraform; the rest is written with hclwrite. Start at [Emit].
package terraform

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Emit returns the files of the root configuration and its modules, for a package that has its names and its
// install plan.
func Emit(pkg *model.Package) ([]fileset.File, error) {
	files := []fileset.File{hclFile("providers.tf", fixed("chart/versions.tf"), fixed("root/providers.tf"))}
	var chart *chartModule
	if pkg.Chart != nil {
		chart = newChartModule(pkg)
		own, err := chart.files()
		if err != nil {
			return nil, err
		}
		files = append(files, own...)
	}
	if len(pkg.Install.Extra) > 0 {
		files = append(files, crdsModule(pkg)...)
	}
	definitions := map[*model.CRD]map[string]json.RawMessage{}
	for _, crd := range pkg.CRDs {
		var err error
		if definitions[crd], err = versionCRDs(crd); err != nil {
			return nil, diag.Diagnostic{Pos: crd.Pos, Message: err.Error()}
		}
	}
	var kinds []*kindModule
	for _, module := range pkg.Modules {
		for _, resource := range module.Resources {
			kind := newKindModule(resource)
			files, kinds = append(files, kind.files(pkg, definitions[resource.CRD][resource.Version])...), append(kinds, kind)
		}
	}
	files = append(files, fileset.File{Path: "README.md", Data: rootReadme(pkg, chart, kinds)})
	slices.SortFunc(files, func(a, b fileset.File) int { return strings.Compare(a.Path, b.Path) })
	return files, nil
}
