package jsonschema

import (
	"cmp"
	"maps"
	"slices"

	apiextensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/crd2sdk/crd2sdk/gen/internal/core"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/crdspec"
)

// kindFiles starts from the definition itself, which has alternatives and bounds that the model's types leave out.
func kindFiles(c *model.CRD) (files []fileset.File, err error) {
	spec, err := crdspec.Parse(c.Manifest)
	if err != nil {
		return nil, err
	}
	for _, version := range spec.Versions {
		i := slices.IndexFunc(c.Versions, func(r *model.Resource) bool { return r.Version == version.Name })
		if i < 0 {
			continue
		}
		props, err := version.Schema()
		if err != nil {
			return nil, err
		}
		// The server ignores a status that has a subresource.
		if status, declared := props.Properties["status"]; declared && version.Subresources.Status != nil {
			props.Properties["status"] = apiextensions.JSONSchemaProps{Description: status.Description}
			props.Required = slices.DeleteFunc(props.Required, func(name string) bool { return name == "status" })
		}
		props.Type, props.XEmbeddedResource = "object", true
		root := translator{closed: !spec.KeepsUnknown}.schema(props)
		maps.Copy(root.Properties, identity(c.Versions[i]).Properties)
		root.Title, root.Properties["apiVersion"].DeprecationMessage = c.Kind, version.Deprecated
		files = append(files, root.file(fileOf(c.Versions[i])))
	}
	return files, nil
}

// translator turns Kubernetes' dialect of OpenAPI into JSON Schema that refuses nothing which the server takes.
type translator struct {
	// closed means that an object takes only the fields that it declares.
	closed bool
	// inBranch is set below allOf and its like, where a schema only adds rules to another.
	inBranch bool
}

// schema leaves formats out, since they mean other things in JSON Schema: a duration there is not "1h".
func (t translator) schema(p *apiextensions.JSONSchemaProps) *schema {
	s := &schema{
		Title: p.Title, Description: p.Description, Pattern: portable(p.Pattern), MultipleOf: p.MultipleOf,
		MinLength: p.MinLength, MaxLength: p.MaxLength, MinItems: p.MinItems, MaxItems: p.MaxItems,
		MinProperties: p.MinProperties, MaxProperties: p.MaxProperties, UniqueItems: p.XListType != nil && *p.XListType == "set",
	}
	s.bound(p.Minimum, p.Maximum, p.ExclusiveMinimum, p.ExclusiveMaximum)
	if p.XIntOrString {
		s.Type = types{"integer", "string"}
	} else if p.Type != "" {
		s.Type = types{p.Type}
	}
	for _, member := range p.Enum {
		s.Enum = append(s.Enum, raw(member))
	}
	if p.Default != nil {
		s.Default = raw(*p.Default)
	}
	if p.Items != nil && p.Items.Schema != nil {
		// The server puts an item's default in the place of a null.
		if s.Items = t.schema(p.Items.Schema); p.Items.Schema.Default != nil {
			s.Items.orNull()
		}
	}
	t.fields(s, p)
	t.branches(s, p)
	if p.Nullable {
		s.orNull()
	}
	return s
}

func raw(value apiextensions.JSON) []byte {
	if len(value.Raw) == 0 {
		return []byte("null")
	}
	return value.Raw
}

func (s *schema) bound(low, high *float64, aboveLow, belowHigh bool) {
	if s.Minimum = low; aboveLow {
		s.Minimum, s.ExclusiveMinimum = nil, low
	}
	if s.Maximum = high; belowHigh {
		s.Maximum, s.ExclusiveMaximum = nil, high
	}
}

func (t translator) fields(s *schema, p *apiextensions.JSONSchemaProps) {
	// The server fills in a default before it asks for a field.
	s.Required = slices.DeleteFunc(slices.Clone(p.Required), func(name string) bool { return p.Properties[name].Default != nil })
	s.Properties = map[string]*schema{}
	for name, property := range p.Properties {
		// The server drops the null of an optional field.
		if s.Properties[name] = t.schema(&property); !slices.Contains(s.Required, name) {
			s.Properties[name].orNull()
		}
	}
	// For the same reason, a null does not count as the field that a branch requires.
	for _, name := range s.Required {
		if t.inBranch && s.Properties[name] == nil {
			s.Properties[name] = &schema{Not: &schema{Type: types{"null"}}}
		}
	}
	keepsUnknown := !t.closed || t.inBranch || p.XPreserveUnknownFields != nil && *p.XPreserveUnknownFields
	switch others := p.AdditionalProperties; {
	case others != nil && others.Schema != nil:
		s.AdditionalProperties = t.schema(others.Schema).orNull()
	case others != nil && !others.Allows, others == nil && !keepsUnknown && p.Type == "object":
		s.AdditionalProperties = false
	}
	if p.XEmbeddedResource {
		for _, name := range []string{"apiVersion", "kind"} {
			s.Properties[name] = cmp.Or(s.Properties[name], &schema{Type: types{"string"}})
			if !slices.Contains(s.Required, name) {
				s.Required = append(s.Required, name)
			}
		}
		s.Properties["metadata"] = metadata(s.Properties["metadata"])
	}
}

// metadata returns the schema of an object's metadata, with the rules that a CRD adds for its name.
func metadata(declared *schema) *schema {
	s := (&fromModel{}).schema(core.Metadata(), false).orNull()
	s.Description = "The object's name, namespace, labels and annotations."
	if declared != nil {
		for _, name := range []string{"name", "generateName"} {
			s.Properties[name] = cmp.Or(declared.Properties[name], s.Properties[name])
		}
	}
	return s
}

func (t translator) branches(s *schema, p *apiextensions.JSONSchemaProps) {
	// Under oneOf and not, a branch that takes too much makes the whole take too little. So all must be exact, or go.
	if !t.inBranch && slices.ContainsFunc(branchesOf(p), func(branch apiextensions.JSONSchemaProps) bool { return !isExact(&branch, p) }) {
		return
	}
	t.inBranch = true
	each := func(branches []apiextensions.JSONSchemaProps) (translated []*schema) {
		for _, branch := range branches {
			translated = append(translated, t.schema(&branch))
		}
		return translated
	}
	s.AllOf, s.OneOf = each(p.AllOf), each(p.OneOf)
	// An int-or-string repeats its two types there.
	if !p.XIntOrString {
		s.AnyOf = each(p.AnyOf)
	}
	if p.Not != nil {
		s.Not = t.schema(p.Not)
	}
}

func branchesOf(p *apiextensions.JSONSchemaProps) []apiextensions.JSONSchemaProps {
	all := slices.Concat(p.AllOf, p.AnyOf, p.OneOf)
	if p.Not != nil {
		all = append(all, *p.Not)
	}
	return all
}

// isExact reports whether a branch means the same in JSON Schema, which has other formats and fills in no defaults.
// declared is the schema that the branch adds to.
func isExact(branch, declared *apiextensions.JSONSchemaProps) bool {
	if branch.Format != "" || portable(branch.Pattern) != branch.Pattern {
		return false
	}
	for _, name := range slices.AppendSeq(slices.Clone(branch.Required), maps.Keys(branch.Properties)) {
		inner, field := branch.Properties[name], declared.Properties[name]
		if field.Default != nil || field.Nullable || !isExact(&inner, &field) {
			return false
		}
	}
	if branch.Items != nil && branch.Items.Schema != nil && (declared.Items == nil || declared.Items.Schema == nil || !isExact(branch.Items.Schema, declared.Items.Schema)) {
		return false
	}
	return !slices.ContainsFunc(branchesOf(branch), func(inner apiextensions.JSONSchemaProps) bool { return !isExact(&inner, declared) })
}
