// Package index lets a test build the calls of any Go SDK in this repository from data. `make test-sdks` writes the
// rest of it, from the SDKs that it has generated.
package index

import "github.com/pulumi/pulumi/sdk/v3/go/pulumi"

// SDK is one Go SDK.
type SDK struct {
	// Constructors has each New function by its package's folder and its type: "Orchard", "orchard/v1/Tree".
	Constructors map[string]any
	// Inputs has a value of each type that builds an input.
	Inputs []any

	// These are of its package readiness.
	Gate        func(*pulumi.Context) pulumi.ResourceOption
	InstalledBy func(*pulumi.Context, ...pulumi.Resource) error
}

// SDKs are by the name of the folder that has their crd2sdk.yaml.
var SDKs = map[string]SDK{}
