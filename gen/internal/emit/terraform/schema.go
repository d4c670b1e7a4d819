package terraform

import (
	"encoding/json"
	"path"
	"slices"

	apiextensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/crdspec"
	"github.com/crd2sdk/crd2sdk/internal/tfschema"
)

// schemaFile is what the provider reads of the module in dir.
func schemaFile(pkg *model.Package, dir string, file tfschema.File) fileset.File {
	file.Marker, file.Format, file.NotReady = fileset.Marker, tfschema.Format, pkg.NotReady
	data, _ := json.Marshal(file) // Its raw parts have been parsed.
	return fileset.File{Path: path.Join(dir, tfschema.Name), Data: append(data, '\n')}
}

// versionCRDs returns a definition for each served version, with only what the server holds an object to. The rest of a
// rendered one may have the values of this run.
func versionCRDs(crd *model.CRD) (map[string]json.RawMessage, error) {
	spec, err := crdspec.Parse(crd.Manifest)
	if err != nil {
		return nil, err
	}
	definitions := map[string]json.RawMessage{}
	for _, v := range spec.Versions {
		if !slices.ContainsFunc(crd.Versions, func(r *model.Resource) bool { return r.Version == v.Name }) {
			continue
		}
		schema, err := v.Schema()
		if err != nil {
			return nil, err
		}
		undescribe(schema)
		version := apiextensions.CustomResourceDefinitionVersion{
			Name: v.Name, Served: true, Subresources: &v.Subresources, Schema: &apiextensions.CustomResourceValidation{OpenAPIV3Schema: schema},
		}
		if v.Deprecated != "" {
			version.Deprecated, version.DeprecationWarning = true, &v.Deprecated
		}
		slim := apiextensions.CustomResourceDefinitionSpec{
			Group: spec.Group, Names: apiextensions.CustomResourceDefinitionNames{Kind: spec.Kind}, Scope: apiextensions.ClusterScoped,
			PreserveUnknownFields: spec.KeepsUnknown, Versions: []apiextensions.CustomResourceDefinitionVersion{version},
		}
		if spec.Namespaced {
			slim.Scope = apiextensions.NamespaceScoped
		}
		if definitions[v.Name], err = json.Marshal(map[string]apiextensions.CustomResourceDefinitionSpec{"spec": slim}); err != nil {
			return nil, err
		}
	}
	return definitions, nil
}

func undescribe(schema *apiextensions.JSONSchemaProps) {
	if schema == nil {
		return
	}
	schema.Description = ""
	for name, property := range schema.Properties {
		undescribe(&property)
		schema.Properties[name] = property
	}
	if schema.Items != nil {
		undescribe(schema.Items.Schema)
	}
	if schema.AdditionalProperties != nil {
		undescribe(schema.AdditionalProperties.Schema)
	}
}
