package terraform

import (
	"encoding/json"
	"maps"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/tfschema"
)

var kindOptions = []option{
	{name: "wait_for_conditions", hclType: "map(string)", hclDefault: "{}",
		description: `Status conditions to wait for after each write, such as { Ready = "True" }.`},
	{name: "wait_for_fields", hclType: "map(string)", hclDefault: "{}",
		description: `Fields to wait for likewise, such as { "status.phase" = "Running" }. The value "" stands for any.`},
	{name: "wait_timeout", hclType: "string", hclDefault: "null",
		description: "How long to wait for the operator, and then for the above, such as 90s. The provider's default is 10m."},
	{name: "ignore_fields", hclType: "list(string)", hclDefault: "[]",
		description: `Dotted paths, such as "spec.replicas", at which a change in the cluster is not drift.`},
	{name: "field_manager", hclType: "string", hclDefault: `"terraform"`,
		description: "The field manager of the server-side apply."},
	{name: "force_conflicts", hclType: "bool", hclDefault: "true",
		description: "Whether to take back fields that someone else has changed. Without it, drift cannot be undone."},
	{name: "keep_on_destroy", hclType: "bool", hclDefault: "false",
		description: "Whether the object stays in the cluster when the module is destroyed."},
	{name: "patch_existing", hclType: "bool", hclDefault: "false",
		description: "Whether to set only these fields of an object that someone else makes. A destroy then removes only them."},
}

var otherFields = option{name: "other_fields", hclType: "any", hclDefault: "{}",
	description: "Top-level fields that the schema allows but does not declare."}

// kindModule is the module for one version of a kind.
type kindModule struct {
	*model.Resource
	dir string
	// inputs are the fields that have a variable, and constants those that the module fills in.
	inputs, constants []*model.Field
	options           []option
}

// KindDir returns the folder of a kind's module.
func KindDir(resource *model.Resource) string { return path.Join("modules", resource.TerraformModule) }

func newKindModule(resource *model.Resource) *kindModule {
	m := &kindModule{Resource: resource, dir: KindDir(resource), options: kindOptions}
	for _, field := range resource.Inputs {
		if field.Name == "metadata" {
			field = writableMetadata(field, resource.CRD.Namespaced)
		}
		if field.Constant != "" {
			m.constants = append(m.constants, field)
		} else {
			m.inputs = append(m.inputs, field)
		}
	}
	if resource.Type.Open {
		m.options = append(slices.Clone(kindOptions), otherFields)
	}
	return m
}

// writableMetadata narrows the metadata to what a module can send. Nothing makes up a name here, so that is required.
func writableMetadata(field *model.Field, namespaced bool) *model.Field {
	text, flag := &model.Type{Kind: model.String}, &model.Type{Kind: model.Bool}
	textMap := &model.Type{Kind: model.Map, Elem: text}
	owner := &model.Type{Kind: model.Object, Fields: []*model.Field{
		{Name: "apiVersion", Type: text, Required: true},
		{Name: "blockOwnerDeletion", Type: flag},
		{Name: "controller", Type: flag},
		{Name: "kind", Type: text, Required: true},
		{Name: "name", Type: text, Required: true},
		{Name: "uid", Type: text, Required: true},
	}}
	metadata := &model.Type{Kind: model.Object, Fields: []*model.Field{
		{Name: "annotations", Type: textMap},
		{Name: "finalizers", Type: &model.Type{Kind: model.List, Elem: text}},
		{Name: "labels", Type: textMap},
		{Name: "name", Type: text, Required: true},
		{Name: "ownerReferences", Type: &model.Type{Kind: model.List, Elem: owner}},
	}}
	if namespaced {
		metadata.Fields = append(metadata.Fields, &model.Field{Name: "namespace", Type: text, Default: `"default"`})
		metadata.SortFields()
	}
	return &model.Field{Name: field.Name, TerraformName: field.TerraformName, Type: metadata, Required: true, Description: "The object's name and other metadata."}
}

// files takes the definition of the module's version.
func (m *kindModule) files(pkg *model.Package, crd json.RawMessage) []fileset.File {
	return []fileset.File{
		hclFile(path.Join(m.dir, "main.tf"), fixed("kind/versions.tf"), completed("kind/main.tf", argument{"manifest", m.manifest()})),
		hclFile(path.Join(m.dir, "variables.tf"), variables(m.inputs, m.options, false)),
		hclFile(path.Join(m.dir, "outputs.tf"), outputs(m.outputs(), "crd2sdk_object.this")),
		schemaFile(pkg, m.dir, tfschema.File{CRD: crd}),
		{Path: path.Join(m.dir, "README.md"), Data: m.readme()},
	}
}

func (m *kindModule) manifest() hclwrite.Tokens {
	value := valueOf(slices.Concat(m.constants, m.inputs))
	if !m.Type.Open {
		return value
	}
	// Key by key, or a sensitive other_fields would hide the whole manifest.
	others := expression("{ for key in nonsensitive(keys(var.other_fields)) : key => var.other_fields[key] }")
	return hclwrite.TokensForFunctionCall("merge", value, others)
}

func (m *kindModule) outputs() []output {
	name, namespace := reference("var", "metadata", "name"), expression(`try(coalesce(var.metadata.namespace), "default")`)
	list := []output{{"name", "The object's name.", name}}
	if m.CRD.Namespaced {
		list = append(list, output{"namespace", "The object's namespace.", namespace})
	}
	list = append(list, output{"uid", "The object's UID.", reference("crd2sdk_object", "this", "uid")},
		output{"status", "The object's status, which is empty until its operator has written one.", expression("jsondecode(nonsensitive(crd2sdk_object.this.status))")})
	for _, ref := range m.References {
		entries := []hclwrite.ObjectAttrTokens{Attribute(ref.Name, name)}
		if ref.Namespace != "" && m.CRD.Namespaced {
			entries = append(entries, Attribute(ref.Namespace, namespace))
		}
		for _, key := range slices.Sorted(maps.Keys(ref.Fixed)) {
			entries = append(entries, Attribute(key, text(ref.Fixed[key])))
		}
		description := "A reference to the object, for a field of another resource."
		if ref.Shape != nil && len(ref.Shape.Uses) > 0 {
			description = "A reference to the object, for a field such as " + ref.Shape.Uses[0].Text + "."
		}
		list = append(list, output{ref.TerraformOutput, description, hclwrite.TokensForObject(entries)})
	}
	return list
}
