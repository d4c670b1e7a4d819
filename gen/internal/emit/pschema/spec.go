// Package pschema describes a model as a Pulumi package schema, with no plugin and no network.
//
// [Emit] writes the self-contained schema that `pulumi package gen-sdk` takes. [BindTypes] gives the same types to
// Pulumi's Node.js generator, with references to the real core Kubernetes types.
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
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Pulumi's generators make an SDK ask for the plugin that has its schema's name and version,
// so the schema takes those of the provider that serves its resources.
const providerName = "kubernetes"

// ProviderVersion returns the version of the Kubernetes provider that SDKs target.
func ProviderVersion() string { return strings.TrimPrefix(core.Version(), "v") }

// Emit returns the schema file of pkg, once Pulumi has bound it without errors.
func Emit(pkg *model.Package) ([]fileset.File, error) {
	spec := portableSpec(pkg)
	if err := validate(spec); err != nil {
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

// portableSpec returns the self-contained schema of pkg. It declares its own copies of the core types that pkg uses.
func portableSpec(pkg *model.Package) schema.PackageSpec {
	b := newBuilder(pkg, portable)
	spec := schema.PackageSpec{
		Name:        providerName,
		Version:     ProviderVersion(),
		Description: fmt.Sprintf("%s\n\n%s%s, served by the Kubernetes provider.", fileset.Marker, signature(pkg), pkg.Version),
		Types:       b.types,
		Resources:   map[string]schema.ResourceSpec{},
		// The Kubernetes SDK has this class, and a second registration of it can fail.
		Provider: &schema.ResourceSpec{ObjectTypeSpec: schema.ObjectTypeSpec{IsOverlay: true}},
	}
	for _, module := range pkg.Modules {
		for _, resource := range module.Resources {
			spec.Resources[resource.Token()] = b.resource(resource)
		}
	}
	if pkg.Chart != nil {
		// The engine takes a dot in a token's package, but a schema does not.
		owner, member, _ := strings.Cut(pkg.Chart.Token, ":")
		owner = strings.ReplaceAll(owner, ".", "-")
		spec.AllowedPackageNames = []string{owner}
		spec.Resources[owner+":"+member] = b.component(pkg.Chart)
	}
	spec.Language = languages(pkg, b.modules)
	return spec
}

func (b *builder) resource(r *model.Resource) schema.ResourceSpec {
	owner := &model.Shape{Module: r.Module}
	inputs, outputs := b.object(r.Inputs, owner), b.object(r.Outputs, owner)
	outputs.Description = prose.Paragraphs(plainText(r.Description), outputs.Description)
	resource := schema.ResourceSpec{ObjectTypeSpec: outputs, InputProperties: inputs.Properties, RequiredInputs: inputs.Required}
	if r.Deprecated != "" {
		// Generators paste this message into code unescaped, so the CRD's own words go into the description.
		resource.DeprecationMessage = deprecation
		resource.Description = prose.Paragraphs(resource.Description, plainText(r.Deprecated))
	}
	return resource
}

// component is an overlay: a generated class would ask for a plugin that does not exist.
func (b *builder) component(chart *model.Chart) schema.ResourceSpec {
	owner := &model.Shape{Module: b.pkg.Root}
	inputs, outputs := b.object(chart.Inputs, owner), b.object([]*model.Field{chart.Status}, owner)
	outputs.Description = plainText(chart.Description)
	outputs.IsOverlay = true
	outputs.OverlaySupportedLanguages = []string{"go", "nodejs"}
	return schema.ResourceSpec{ObjectTypeSpec: outputs, IsComponent: true, InputProperties: inputs.Properties, RequiredInputs: inputs.Required}
}
