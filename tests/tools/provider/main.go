// Command pulumi-resource-kubernetes serves Pulumi's Kubernetes provider for the test rig.
// The provider's own main package embeds files that its Go module does not carry.
package main

import "github.com/pulumi/pulumi-kubernetes/provider/v4/pkg/provider"

const version = "4.25.0"

// schema has what the provider itself reads of its schema: an import takes only the inputs that are listed.
const schema = `{"name": "kubernetes", "version": "` + version + `", "resources": {
	"kubernetes:apiextensions.k8s.io/v1:CustomResourceDefinition": {
		"inputProperties": {"apiVersion": {}, "kind": {}, "metadata": {}, "spec": {}}}}}`

func main() {
	provider.Serve("kubernetes", version, []byte(schema), nil)
}
