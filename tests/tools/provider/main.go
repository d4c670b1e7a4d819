// Command pulumi-resource-kubernetes serves Pulumi's Kubernetes provider for the test rig.
// The provider's own main package embeds files that its Go module does not carry.
package main

import "github.com/pulumi/pulumi-kubernetes/provider/v4/pkg/provider"

const version = "4.25.0"

func main() {
	provider.Serve("kubernetes", version, []byte(`{"name":"kubernetes","version":"`+version+`"}`), nil)
}
