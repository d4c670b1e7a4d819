package apply

import "k8s.io/apimachinery/pkg/runtime/schema"

// stage orders first attempts. A stage starts when every object of the one before has been tried once; those that
// were not ready are retried alongside.
type stage int

const (
	// definitions are namespaces and CRDs.
	definitions stage = iota
	// settings are what pods need in order to start.
	settings
	workloads
	// admission follows the operator, which it might otherwise keep out, and precedes what it has to judge.
	admission
	dependants
	stages
)

func stageOf(kind schema.GroupKind) stage {
	switch kind.Group {
	case crdKind.Group:
		return definitions
	case "":
		switch kind.Kind {
		case namespaceKind.Kind:
			return definitions
		case "Pod", "ReplicationController":
			return workloads
		}
		return settings
	case "rbac.authorization.k8s.io", "scheduling.k8s.io", "storage.k8s.io", "node.k8s.io", "policy":
		return settings
	case "networking.k8s.io":
		if kind.Kind == "IngressClass" || kind.Kind == "NetworkPolicy" {
			return settings
		}
	case "apps", "batch":
		return workloads
	case "admissionregistration.k8s.io", "apiregistration.k8s.io":
		return admission
	}
	return dependants
}
