package terraform

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/served"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/tfschema"
)

// CRDsDir is the folder of the module for the CRDs that no chart ships.
const CRDsDir = "modules/crds"

// crdOptions have a prefix in the module of a chart.
func crdOptions(prefix string) []option {
	return []option{
		{name: prefix + "exclude_crds", hclType: "list(string)", hclDefault: "[]",
			description: "CRDs to leave alone, by name or by a pattern such as *.example.com. One that a template renders is switched off in the values."},
		{name: prefix + "overwrite_crds", hclType: "list(string)", hclDefault: "[]",
			description: "CRDs to write even if the cluster's have fields that these lack, by name or by pattern. Every object of their kinds loses those fields."},
		{name: prefix + "delete_crds", hclType: "bool", hclDefault: "false",
			description: "Whether a destroy deletes the CRDs, and with them every object of their kinds."},
	}
}

func crdsModule(pkg *model.Package) []fileset.File {
	files, generation := assetFiles(pkg, CRDsDir, func(asset string) bool { return isExtra(pkg, asset) })
	return append(files,
		hclFile(path.Join(CRDsDir, "main.tf"), fixed("kind/versions.tf"), completed("crds/main.tf", argument{"generation", text(generation)}), eachCRD(pkg, true)),
		hclFile(path.Join(CRDsDir, "variables.tf"), variables(nil, crdOptions(""), true)),
		schemaFile(pkg, CRDsDir, tfschema.File{}))
}

func isExtra(pkg *model.Package, asset string) bool {
	return slices.ContainsFunc(pkg.Install.Extra, func(name string) bool { return model.CRDAsset(name) == asset })
}

// eachCRD lists the CRDs among the assets: those that no chart ships, or else the chart's.
func eachCRD(pkg *model.Package, extra bool) []byte {
	names := slices.Clone(pkg.Install.Extra)
	if !extra {
		names = nil
		for _, set := range pkg.Install.Applied {
			names = append(names, set.Names...)
		}
	}
	slices.Sort(names)
	var entries []hclwrite.ObjectAttrTokens
	for _, name := range slices.Compact(names) {
		entries = append(entries, Attribute(name, text(fmt.Sprintf("%.6x", sha256.Sum256(pkg.Assets[model.CRDAsset(name)])))))
	}
	return completed("crds/each.tf", argument{"for_each", hclwrite.TokensForObject(entries)})
}

// chartAssets are all that the provider needs to install the chart.
func chartAssets(pkg *model.Package) (files []fileset.File, generation string, err error) {
	outlines, err := served.Outlines(pkg.Install)
	files, generation = assetFiles(pkg, ChartDir, func(asset string) bool { return !isExtra(pkg, asset) })
	return append(files, fileset.File{Path: path.Join(ChartDir, served.OutlinesAsset), Data: outlines}), generation, err
}

// assetFiles returns the plan and the chosen assets, and a digest of them, through which a plan sees that they have changed.
func assetFiles(pkg *model.Package, dir string, chosen func(asset string) bool) (files []fileset.File, generation string) {
	digest := sha256.New()
	for _, asset := range slices.Sorted(maps.Keys(pkg.Assets)) {
		if asset == model.InstallAsset || chosen(asset) {
			files = append(files, fileset.File{Path: path.Join(dir, asset), Data: pkg.Assets[asset]})
			digest.Write(pkg.Assets[asset])
		}
	}
	return files, fmt.Sprintf("%.6x", digest.Sum(nil))
}
