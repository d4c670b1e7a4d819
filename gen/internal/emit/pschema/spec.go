// Package pschema describes a model as a Pulumi package schema, with no network.
//
// [Emit] writes the self-contained schema of the SDK as a package of the plugin. [BindTypeScript] and [BindPython] give
// the same types to Pulumi's generators, with references to the real core Kubernetes types.
package pschema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/crd2sdk/crd2sdk/gen/internal/core"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/prose"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/served"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/plugin/parameter"
)

// ProviderVersion returns the version of the Kubernetes provider that SDKs target.
func ProviderVersion() string { return strings.TrimPrefix(core.Version(), "v") }

// Emit returns the schema file of pkg, once Pulumi has bound it without errors.
func Emit(pkg *model.Package) ([]fileset.File, error) {
	spec, manifest := portableSpec(pkg)
	if err := validate(spec); err != nil {
		return nil, err
	}
	// A program that has no SDK of its own, as in YAML, gets the schema from the plugin, which has only the parameter.
	spec.Parameterization = &schema.ParameterizationSpec{BaseProvider: schema.BaseProviderSpec{Name: parameter.Plugin, Version: parameter.PluginVersion}}
	files, err := served.Assets(pkg)
	if err != nil {
		return nil, err
	}
	if files[parameter.SchemaFile], err = json.Marshal(spec); err != nil {
		return nil, err
	}
	if spec.Parameterization.Parameter, err = parameter.Pack(manifest, files); err != nil {
		return nil, err
	}

	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(spec); err != nil {
		return nil, err
	}
	return []fileset.File{{Path: "schema.json", Data: text.Bytes(), Signature: signature(pkg)}}, nil
}

// signature tells this SDK's schema from another's.
func signature(pkg *model.Package) string { return "The resources of " + pkg.Name + " " }

// validate has Pulumi bind a schema that refers to no other package.
func validate(spec schema.PackageSpec) error {
	_, problems, err := schema.BindSpec(spec, schema.NewNullLoader(), schema.ValidationOptions{})
	for _, problem := range problems {
		if err == nil && problem.Severity == hcl.DiagError {
			err = errors.New(problem.Summary)
		}
	}
	if err != nil {
		return fmt.Errorf("a Pulumi package schema cannot express this SDK: %w", err)
	}
	return nil
}

// portableSpec returns the schema of pkg, with its own copies of the core types, and what the plugin must know to serve it.
func portableSpec(pkg *model.Package) (schema.PackageSpec, parameter.Manifest) {
	// The engine takes a dot in a package's name, and a digit in front, but a schema does not.
	name := strings.ReplaceAll(pkg.Name, ".", "-")
	if name[0] <= '9' {
		name = "x" + name
	}
	sdk := served.Named(pkg, name)
	p := &pluginPackage{builder: newBuilder(pkg, portable, sdk.Name), manifest: sdk.Manifest(), resources: map[string]schema.ResourceSpec{}, seen: map[string]bool{}}
	p.manifest.Types = map[string]parameter.Renames{}
	if pkg.Chart != nil {
		p.chart(sdk.ChartToken(), pkg.Chart)
	}
	if len(pkg.Install.Extra) > 0 {
		p.crds(sdk.CRDsToken())
	}
	for _, module := range pkg.Modules {
		for _, resource := range module.Resources {
			p.kind(resource)
		}
	}
	about := pkg.About
	return schema.PackageSpec{
		Name: sdk.Name, Version: pkg.Version, PluginDownloadURL: parameter.DownloadURL,
		Description: prose.Paragraphs(fileset.Marker, signature(pkg)+pkg.Version+", which wait until their operator is ready.", PlainText(about.Description)),
		License:     about.License, Repository: about.Repository, Homepage: about.Homepage, Publisher: about.Author, Keywords: about.Keywords,
		Types: p.types, Resources: p.resources, Language: languages(pkg, p.folders),
		Provider: &schema.ResourceSpec{ObjectTypeSpec: schema.ObjectTypeSpec{
			Description: "The plugin's provider, for a stack that has default providers disabled. The cluster is the Kubernetes provider's.",
		}},
	}, p.manifest
}
