package crd

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	apiextensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/schema"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

const (
	definitionKind = "CustomResourceDefinition"
	currentAPI     = "apiextensions.k8s.io/v1"
	legacyAPI      = "apiextensions.k8s.io/v1beta1"
)

// readDefinition returns nil for a definition that has errors.
func readDefinition(file string, node *yaml.Node, diags *diag.List) *model.CRD {
	valid := true
	// errorf reports at the deepest of keys that exists.
	errorf := func(keys []string, format string, args ...any) {
		for yamldoc.Get(node, keys...) == nil {
			keys = keys[:len(keys)-1]
		}
		valid = false
		diags.Errorf(yamldoc.Pos(file, yamldoc.Get(node, keys...)), format, args...)
	}
	api := yamldoc.Text(node, "apiVersion")
	if api != currentAPI && api != legacyAPI {
		errorf([]string{"apiVersion"}, "a %s must have apiVersion %s or %s, not %q", definitionKind, currentAPI, legacyAPI, api)
		return nil
	}
	specNode := yamldoc.Get(node, "spec")
	spec, err := decodeSpec(specNode)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		errorf(strings.Split("spec."+wrong.Field, "."), "spec.%s cannot be of type %s", wrong.Field, wrong.Value)
		return nil
	} else if err != nil {
		errorf([]string{"spec"}, "this %s has no valid spec; is the file cut short?", definitionKind)
		return nil
	}
	if api == legacyAPI {
		spec.Scope = cmp.Or(spec.Scope, apiextensions.NamespaceScoped)
		if version := yamldoc.Text(specNode, "version"); len(spec.Versions) == 0 && version != "" {
			spec.Versions = []apiextensions.CustomResourceDefinitionVersion{{Name: version, Served: true, Storage: true}}
		}
	}
	checkSpec(spec, errorf)

	c := &model.CRD{
		Name: spec.Names.Plural + "." + spec.Group, Group: spec.Group, Kind: spec.Names.Kind,
		Namespaced: spec.Scope == apiextensions.NamespaceScoped, Pos: yamldoc.Pos(file, node), Manifest: manifest(node),
	}
	versionNodes := yamldoc.Items(yamldoc.Get(specNode, "versions"))
	for i, version := range spec.Versions {
		c.AllVersions = append(c.AllVersions, version.Name)
		schemaNode := yamldoc.Get(specNode, "validation", "openAPIV3Schema")
		if i < len(versionNodes) {
			schemaNode = cmp.Or(yamldoc.Get(versionNodes[i], "schema", "openAPIV3Schema"), schemaNode)
			// In sorted YAML this flag follows the schema, so its absence is how a truncated file shows.
			if yamldoc.Get(versionNodes[i], "served") == nil {
				valid = false
				diags.Errorf(yamldoc.Pos(file, versionNodes[i]), "version %s does not say whether it is served; is the file cut short?", version.Name)
			}
		}
		if version.Served {
			c.Versions = append(c.Versions, readVersion(c, version, schemaNode, diags))
		}
	}
	if !valid {
		return nil
	}
	return c
}

// decodeSpec reads all but the schemas, which keep their positions by going to package schema as nodes.
func decodeSpec(node *yaml.Node) (spec apiextensions.CustomResourceDefinitionSpec, err error) {
	if yamldoc.IsNull(node) || node.Kind != yaml.MappingNode {
		return spec, errors.New("no spec")
	}
	light := yamldoc.Without(node, "validation", "conversion")
	if versions := yamldoc.Get(node, "versions"); len(yamldoc.Items(versions)) > 0 {
		list := &yaml.Node{Kind: yaml.SequenceNode}
		for _, version := range versions.Content {
			list.Content = append(list.Content, yamldoc.Without(version, "schema"))
		}
		light.Content[slices.Index(light.Content, versions)] = list
	}
	err = json.Unmarshal(yamldoc.JSON(light), &spec)
	return spec, err
}

// checkSpec applies the API server's rules to all that becomes a name or a path in an SDK.
func checkSpec(spec apiextensions.CustomResourceDefinitionSpec, errorf func(keys []string, format string, args ...any)) {
	check := func(path, value string, problems []string) {
		if keys := strings.Split(path, "."); value == "" {
			errorf(keys, "%s is missing", path)
		} else if len(problems) > 0 {
			errorf(keys, "%s %q is not valid: %s", path, value, problems[0])
		}
	}
	check("spec.group", spec.Group, validation.IsDNS1123Subdomain(spec.Group))
	check("spec.names.kind", spec.Names.Kind, validation.IsDNS1035Label(strings.ToLower(spec.Names.Kind)))
	check("spec.names.plural", spec.Names.Plural, validation.IsDNS1035Label(spec.Names.Plural))
	if spec.Scope != apiextensions.NamespaceScoped && spec.Scope != apiextensions.ClusterScoped {
		check("spec.scope", string(spec.Scope), []string{"it must be Namespaced or Cluster"})
	}
	versions := []string{"spec", "versions"}
	if len(spec.Versions) == 0 {
		errorf(versions, "spec.versions is missing; is the file cut short?")
	}
	seen := map[string]bool{}
	for _, version := range spec.Versions {
		check("spec.versions.name", version.Name, validation.IsDNS1035Label(version.Name))
		if seen[version.Name] {
			errorf(versions, "version %s is listed twice", version.Name)
		}
		seen[version.Name] = true
	}
}

func readVersion(c *model.CRD, version apiextensions.CustomResourceDefinitionVersion, schemaNode *yaml.Node, diags *diag.List) *model.Resource {
	r := &model.Resource{CRD: c, Version: version.Name, Type: model.FreeForm(c.Pos)}
	if !yamldoc.IsNull(schemaNode) {
		root := schema.Read(c.Pos.File, schemaNode, diags)
		r.Type, r.Description = root.Type, root.Description
	}
	if version.Deprecated {
		r.Deprecated = r.APIVersion() + " " + c.Kind + " is deprecated."
		if version.DeprecationWarning != nil {
			r.Deprecated = cmp.Or(*version.DeprecationWarning, r.Deprecated)
		}
	}
	pos := r.Type.Pos
	switch r.Type.Kind {
	case model.Object:
	case model.Map, model.Any:
		r.Type = &model.Type{Kind: model.Object, Pos: pos, Open: true}
	default:
		diags.Errorf(pos, "the schema of %s must be of type object", c.Kind)
	}
	r.Type.Fields = slices.DeleteFunc(r.Type.Fields, func(f *model.Field) bool {
		return f.Name == "apiVersion" || f.Name == "kind" || f.Name == "metadata"
	})
	if r.Type.Open && len(r.Type.Fields) == 0 {
		r.Type.Fields = []*model.Field{{Name: "spec", Type: model.FreeForm(pos)}, {Name: "status", Type: model.FreeForm(pos)}}
	}
	if status := r.Type.Field("status"); status != nil {
		status.Required = false
	}
	return r
}

// manifest returns the definition less what a server adds to it.
func manifest(node *yaml.Node) []byte {
	clean := yamldoc.Without(node, "status", "metadata")
	metadata := &yaml.Node{Kind: yaml.MappingNode}
	for key, value := range yamldoc.Pairs(yamldoc.Get(node, "metadata")) {
		if key.Value == "annotations" {
			value = yamldoc.Without(value, "kubectl.kubernetes.io/last-applied-configuration")
		}
		if key.Value == "name" || (key.Value == "labels" || key.Value == "annotations") && len(value.Content) > 0 {
			metadata.Content = append(metadata.Content, key, value)
		}
	}
	clean.Content = append(clean.Content, yamldoc.String("metadata"), metadata)
	return yamldoc.JSON(clean)
}

func specOf(c *model.CRD) []byte {
	var parts struct{ Spec json.RawMessage }
	if json.Unmarshal(c.Manifest, &parts) != nil {
		return c.Manifest
	}
	return parts.Spec
}
