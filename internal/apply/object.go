package apply

import (
	"cmp"
	"errors"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// Object is one Kubernetes object of the input.
type Object struct {
	schema.GroupVersionKind
	// Namespace is as written: it may be empty, or set on a kind that has none.
	Namespace, Name string
	Pos             diag.Pos

	// generateName is set for an object that has no Name, and isHook for one of Helm's hooks.
	generateName string
	isHook       bool
	// body is the object as JSON, less metadata.namespace: the request's path says where it goes.
	body []byte
	// defines is set for a CustomResourceDefinition.
	defines *definition
	// secrets are a Secret's values, in each spelling that a message might quote.
	secrets []string
}

// definition is what a CustomResourceDefinition adds to the API.
type definition struct {
	kind       schema.GroupKind
	namespaced bool
	versions   []string
}

var (
	crdKind        = schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}
	apiServiceKind = schema.GroupKind{Group: "apiregistration.k8s.io", Kind: "APIService"}
	namespaceKind  = schema.GroupKind{Kind: "Namespace"}
	secretKind     = schema.GroupKind{Kind: "Secret"}
)

// String names the object as kubectl does: "deployment.apps/web".
func (o *Object) String() string {
	return strings.ToLower(o.GroupKind().String()) + "/" + cmp.Or(o.Name, o.generateName)
}

// Unnamed returns an error for an object that has only a generateName, since each run would create it once more.
// For a Helm hook that is what Helm does too, so there is none.
func (o *Object) Unnamed() error {
	if o.Name != "" || o.isHook {
		return nil
	}
	return errors.New("it has only metadata.generateName, which cannot be applied; give it a name, or use kubectl create")
}

// parse adds the objects of one file.
func (p *parser) parse(file string, data []byte) {
	p.file = file
	for _, root := range yamldoc.Parse(file, data, p.diags) {
		for _, object := range yamldoc.Objects(root) {
			p.document(object)
		}
	}
}

type parser struct {
	file    string
	diags   *diag.List
	objects []*Object
	leftOut []LeftOut
}

func (p *parser) errorf(at *yaml.Node, format string, args ...any) {
	p.diags.Errorf(yamldoc.Pos(p.file, at), format, args...)
}

func (p *parser) document(root *yaml.Node) {
	apiVersion, kind := yamldoc.Text(root, "apiVersion"), yamldoc.Text(root, "kind")
	groupVersion, err := schema.ParseGroupVersion(apiVersion)
	switch {
	case root.Kind != yaml.MappingNode:
		p.errorf(root, "not a Kubernetes object: expected a mapping with apiVersion, kind and metadata")
	case groupVersion.Group == "kustomize.config.k8s.io", kind == "" && yamldoc.Get(root, "resources") != nil:
		p.errorf(root, "this is a kustomization; pass its folder with -k")
	case apiVersion == "" || kind == "":
		p.errorf(root, "not a Kubernetes object: it needs both apiVersion and kind")
	case err != nil || groupVersion.Version == "" || !isSegment(groupVersion.Group) || !isSegment(groupVersion.Version):
		p.errorf(yamldoc.Get(root, "apiVersion"), "apiVersion %q is not of the form GROUP/VERSION", apiVersion)
	default:
		p.object(root, groupVersion.WithKind(kind))
	}
}

func (p *parser) object(root *yaml.Node, kind schema.GroupVersionKind) {
	object := &Object{
		GroupVersionKind: kind,
		Namespace:        p.name(root, "namespace"),
		Name:             p.name(root, "name"),
		Pos:              yamldoc.Pos(p.file, root),
		generateName:     yamldoc.Text(root, "metadata", "generateName"),
		isHook:           yamldoc.Text(root, "metadata", "annotations", hookAnnotation) != "",
	}
	if events := outOfTurn(root); events != nil {
		p.leftOut = append(p.leftOut, LeftOut{Object: object.String(), Events: events, Pos: object.Pos})
		return
	}
	if object.Name == "" && object.generateName == "" {
		p.errorf(root, "%s has no metadata.name", kind.Kind)
		return
	}
	switch kind.GroupKind() {
	case crdKind:
		object.defines = readDefinition(yamldoc.Get(root, "spec"))
	case secretKind:
		object.secrets = p.secretValues(root)
	}
	// Aliases share nodes, so change a copy. The server refuses managedFields, which `kubectl get` can print.
	sent := yamldoc.Without(root, "metadata")
	sent.Content = append(sent.Content, yamldoc.String("metadata"),
		yamldoc.Without(yamldoc.Get(root, "metadata"), "namespace", "managedFields"))
	object.body = yamldoc.JSON(sent)
	p.objects = append(p.objects, object)
}

// name reads a field of metadata that becomes part of a request's path.
func (p *parser) name(root *yaml.Node, field string) string {
	node := yamldoc.Get(root, "metadata", field)
	switch {
	case yamldoc.IsNull(node):
		return ""
	case !isText(node):
		p.errorf(node, "metadata.%s must be a string; put it in quotes", field)
	case !isSegment(node.Value):
		p.errorf(node, "metadata.%s %q %s", field, node.Value, content.IsPathSegmentName(node.Value)[0])
	}
	return node.Value
}

func isText(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && yamldoc.Tag(node) == "!!str"
}

func isSegment(text string) bool { return len(content.IsPathSegmentName(text)) == 0 }

func readDefinition(spec *yaml.Node) *definition {
	d := &definition{
		kind:       schema.GroupKind{Group: yamldoc.Text(spec, "group"), Kind: yamldoc.Text(spec, "names", "kind")},
		namespaced: yamldoc.Text(spec, "scope") != "Cluster",
	}
	if only := yamldoc.Text(spec, "version"); only != "" {
		d.versions = append(d.versions, only)
	}
	for _, version := range yamldoc.Items(yamldoc.Get(spec, "versions")) {
		if served, _ := yamldoc.Bool(yamldoc.Get(version, "served")); served {
			d.versions = append(d.versions, yamldoc.Text(version, "name"))
		}
	}
	return d
}
