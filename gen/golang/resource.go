package golang

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/core"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// resource writes a kind's type, arguments, constructor and getter.
func (f *file) resource(r *model.Resource) {
	text := &model.Type{Kind: model.String}
	identity := []*model.Field{
		{Name: "apiVersion", GoName: "ApiVersion", Type: text, Description: "Always " + strconv.Quote(r.APIVersion()) + "."},
		{Name: "kind", GoName: "Kind", Type: text, Description: "Always " + strconv.Quote(r.CRD.Kind) + "."},
		{Name: "metadata", GoName: "Metadata", Type: core.Metadata(), Description: "The object's name, namespace, labels and annotations. With no name, Pulumi makes one up."},
	}
	var (
		outputs []*model.Field
		args    []row
	)
	for i, field := range slices.Concat(identity, r.Type.Fields) {
		if field.Name != "status" {
			args = append(args, f.argument(field, ownDoc(field)))
		}
		// Pulumi gives these three names a meaning of its own among a resource's outputs.
		if field.Name != "id" && field.Name != "urn" && field.Name != "" {
			output := *field
			output.Required = field.Required || i < len(identity) || field.Name == "spec"
			outputs = append(outputs, &output)
		}
	}
	args = append(args, row{
		"OtherFields is merged over the whole object, to set what these types lack:\npulumi.Map{\"spec\": pulumi.Map{\"newField\": pulumi.Bool(true)}}.",
		[]string{"OtherFields", f.from(pulumiPath, "Map")},
	})

	deprecation := ""
	if r.Deprecated != "" {
		deprecation = "Deprecated: " + r.Deprecated
	}
	scope := "cluster-scoped"
	if r.CRD.Namespaced {
		scope = "namespaced"
	}
	doc := paragraphs(fmt.Sprintf("%s is a %s resource of %s.", r.Name, scope, r.APIVersion()), r.Description, deprecation)
	f.resourceType(r.Name, doc, "CustomResourceState", outputs, args)
	f.doc(paragraphs("New"+r.Name+" creates the resource as soon as its CRD and its operator's webhooks are ready.", deprecation))
	f.stamp(constructorsStencil, r.Name, strconv.Quote(r.APIVersion()), strconv.Quote(r.CRD.Kind), r.StateName)
	for _, ref := range r.References {
		var fixed []string
		for _, key := range slices.Sorted(maps.Keys(ref.Fixed)) {
			fixed = append(fixed, strconv.Quote(key)+": "+strconv.Quote(ref.Fixed[key]))
		}
		f.stamp(referenceStencil, r.Name, ref.Method, f.qualify(ref.Shape.Module, ref.Shape.Name+"Output"),
			strconv.Quote(ref.Name)+", "+strconv.Quote(ref.Namespace), strings.Join(fixed, ", "))
	}
	f.resourceFamily(r.Name, outputs)
}

func ownDoc(field *model.Field) string { return fieldDoc(field, []model.Path{{Field: field}}) }

// resourceType writes the struct of a resource or component, which embeds Pulumi's state, and its arguments.
func (f *file) resourceType(name, doc, state string, outputs []*model.Field, args []row) {
	rows := []row{{cells: []string{f.from(pulumiPath, state)}}}
	for _, field := range outputs {
		rows = append(rows, row{ownDoc(field), []string{field.GoName, f.output(field.Type, !field.Required), tag(field.Name, false)}})
	}
	// The first output has a comment, which parts it from the embedded state's shorter row.
	f.structType(doc, name, rows)
	f.structType(name+"Args are the arguments of [New"+name+"].", name+"Args", args)
}

func (f *file) resourceFamily(name string, outputs []*model.Field) {
	f.stamp(resourceStencil, name)
	f.families = append(f.families, family{name, "(*" + name + ")(nil)"})
	for _, field := range outputs {
		f.getter(name, newGetter(field, []model.Path{{Field: field}}), !field.Required)
	}
	f.collectionOf(model.List, name+"Array", "[]*"+name, name+"Input", name+"Output")
	f.collectionOf(model.Map, name+"Map", "map[string]*"+name, name+"Input", name+"Output")
}
