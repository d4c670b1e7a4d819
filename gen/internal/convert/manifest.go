package convert

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// withoutServerFields drops what "kubectl get" shows beside what the user wrote. The last applied configuration
// repeats the whole object, a Secret's data included.
func withoutServerFields(object *yaml.Node) *yaml.Node {
	object = yamldoc.Without(object, "status")
	replace(object, "metadata", func(metadata *yaml.Node) *yaml.Node {
		metadata = yamldoc.Without(metadata, "uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink")
		replace(metadata, "annotations", func(annotations *yaml.Node) *yaml.Node {
			return yamldoc.Without(annotations, "kubectl.kubernetes.io/last-applied-configuration")
		})
		return metadata
	})
	return object
}

func replace(mapping *yaml.Node, key string, change func(*yaml.Node) *yaml.Node) {
	if value := yamldoc.Get(mapping, key); value != nil && value.Kind == yaml.MappingNode {
		mapping.Content[slices.Index(mapping.Content, value)] = change(value)
	}
}
