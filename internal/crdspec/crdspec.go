// Package crdspec reads from a CustomResourceDefinition, v1 or v1beta1, what the API server holds its objects to.
// It decodes a schema only when asked, since one can run to a megabyte. Start at [Parse].
package crdspec

import (
	"cmp"
	"encoding/json"
	"fmt"

	apiextensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	kubejson "k8s.io/apimachinery/pkg/util/json"
)

// Spec is one definition.
type Spec struct {
	Group, Kind string
	Namespaced  bool
	// KeepsUnknown means that the server stores the fields that a schema lacks, as it does by default under v1beta1.
	KeepsUnknown bool
	// Versions are the served ones.
	Versions []Version
}

// Version is one served version of a kind.
type Version struct {
	Name string
	// Deprecated is the server's warning, if it gives one.
	Deprecated   string
	Subresources apiextensions.CustomResourceSubresources

	schema json.RawMessage
}

type validation struct{ OpenAPIV3Schema json.RawMessage }

type version struct {
	Name               string
	Served, Deprecated bool
	DeprecationWarning string
	Schema             *validation
	Subresources       *apiextensions.CustomResourceSubresources
}

// Parse reads a definition from JSON.
func Parse(manifest []byte) (*Spec, error) {
	var crd struct {
		APIVersion string
		Spec       struct {
			Group, Scope          string
			Names                 struct{ Kind string }
			PreserveUnknownFields *bool
			Versions              []version
			// v1beta1 can give these once for all versions.
			Version      string
			Validation   *validation
			Subresources *apiextensions.CustomResourceSubresources
		}
	}
	if err := json.Unmarshal(manifest, &crd); err != nil {
		return nil, fmt.Errorf("this CustomResourceDefinition is not valid: %w", err)
	}
	given := crd.Spec
	spec := &Spec{
		Group: given.Group, Kind: given.Names.Kind, Namespaced: given.Scope != string(apiextensions.ClusterScoped),
		KeepsUnknown: *cmp.Or(given.PreserveUnknownFields, new(crd.APIVersion == "apiextensions.k8s.io/v1beta1")),
	}
	if len(given.Versions) == 0 && given.Version != "" {
		given.Versions = []version{{Name: given.Version, Served: true}}
	}
	for _, v := range given.Versions {
		served := Version{
			Name: v.Name, schema: cmp.Or(v.Schema, given.Validation, &validation{}).OpenAPIV3Schema,
			Subresources: *cmp.Or(v.Subresources, given.Subresources, &apiextensions.CustomResourceSubresources{}),
		}
		if v.Deprecated {
			served.Deprecated = cmp.Or(v.DeprecationWarning, fmt.Sprintf("%s/%s %s is deprecated", spec.Group, v.Name, spec.Kind))
		}
		if v.Served {
			spec.Versions = append(spec.Versions, served)
		}
	}
	return spec, nil
}

// Schema returns a new copy of the version's schema. For a version that has none, it allows any object.
func (v Version) Schema() (*apiextensions.JSONSchemaProps, error) {
	var schema *apiextensions.JSONSchemaProps
	if len(v.schema) > 0 {
		if err := kubejson.Unmarshal(v.schema, &schema); err != nil {
			return nil, fmt.Errorf("the schema of version %s is not valid: %w", v.Name, err)
		}
	}
	return cmp.Or(schema, &apiextensions.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}), nil
}
