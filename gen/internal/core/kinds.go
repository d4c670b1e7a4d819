package core

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// kindsText has the API groups that no SDK borrows from. Only convert pays for reading it.
//
//go:embed kinds.txt
var kindsText string

var loadAll = sync.OnceValue(func() *catalog { return parseCatalog(kindsText, load().shapes) })

// Kinds returns the kinds that Kubernetes itself has in an API version, each with the shape of a whole object. The
// shapes are shared and must not be changed, and that of a CustomResourceDefinition contains itself.
func Kinds(apiVersion string) map[string]*model.Shape {
	group, version, found := strings.Cut(apiVersion, "/")
	if !found {
		group, version = "core", apiVersion
	}
	// A module has the first word of its group's name.
	word, domain, _ := strings.Cut(group, ".")
	wanted := "k8s.io"
	switch {
	case slices.Contains([]string{"apps", "autoscaling", "batch", "extensions", "policy"}, word), !found:
		wanted = ""
	case word == "rbac":
		wanted = "authorization.k8s.io"
	case word == "flowcontrol":
		wanted = "apiserver.k8s.io"
	}
	if domain != wanted {
		return nil
	}
	kinds := map[string]*model.Shape{}
	for _, shape := range loadAll().shapes {
		if shape.Module.Path == word+"/"+version && shape.Name == shape.KubernetesName+"Type" {
			kinds[shape.KubernetesName] = shape
		}
	}
	return kinds
}
