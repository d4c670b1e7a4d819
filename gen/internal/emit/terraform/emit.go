// Package terraform writes modules for Terraform and OpenTofu: one for the chart, one for each kind, and the
// provider configuration that lets them outlast a late operator. HCL that is the same for every package is in
// templates/terraform; the rest is written with hclwrite. Start at [Emit].
package terraform

import (
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Emit returns the files of the root configuration and its modules, for a package that has its names and its
// install plan.
func Emit(pkg *model.Package) ([]fileset.File, error) {
	files := []fileset.File{hclFile("providers.tf", fixed("chart/versions.tf"), fixed("root/providers.tf"))}
	deepest := 0
	add := func(more []fileset.File, depth int) {
		files, deepest = append(files, more...), max(deepest, depth)
	}

	var chart *chartModule
	if pkg.Chart != nil {
		chart = newChartModule(pkg)
		add(chart.files())
	}
	if len(pkg.Install.Extra) > 0 {
		files = append(files, crdsModule(pkg.Install.Extra))
	}
	crds, err := crdFiles(pkg)
	if err != nil {
		return nil, err
	}
	var kinds []*kindModule
	for _, module := range pkg.Modules {
		for _, resource := range module.Resources {
			kind := newKindModule(resource)
			add(kind.files())
			kinds = append(kinds, kind)
		}
	}
	check, err := checkModule(deepest)
	if err != nil {
		return nil, err
	}
	files = slices.Concat(files, crds, check)
	files = append(files, fileset.File{Path: "README.md", Data: rootReadme(pkg, chart, kinds)})
	slices.SortFunc(files, func(a, b fileset.File) int { return strings.Compare(a.Path, b.Path) })
	return files, nil
}
