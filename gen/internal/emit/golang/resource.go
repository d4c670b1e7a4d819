package golang

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/prose"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// resource writes a kind's type, arguments, constructor and getter.
func (f *file) resource(r *model.Resource) {
	var (
		outputs []*model.Field
		args    []row
	)
	for _, input := range r.Inputs {
		args = append(args, f.argument(input, ownDoc(input)))
	}
	for _, output := range r.Outputs {
		switch output.Name {
		case "id", "urn", "":
			// Pulumi gives these three names a meaning of its own among a resource's outputs.
		case "spec":
			// Kubernetes' own kinds have a plain Spec in Go, not a pointer.
			spec := *output
			spec.Required = true
			outputs = append(outputs, &spec)
		default:
			outputs = append(outputs, output)
		}
	}
	args = append(args, row{
		"OtherFields is merged over the whole object, to set what these types lack:\npulumi.Map{\"spec\": pulumi.Map{\"newField\": pulumi.Bool(true)}}.",
		[]string{"OtherFields", f.from(PulumiImport, "Map")},
	})

	deprecation := ""
	if r.Deprecated != "" {
		deprecation = "Deprecated: " + r.Deprecated
	}
	scope := "cluster-scoped"
	if r.CRD.Namespaced {
		scope = "namespaced"
	}
	doc := prose.Paragraphs(fmt.Sprintf("%s is a %s resource of %s.", r.Name, scope, r.APIVersion()), r.Description, deprecation)
	f.resourceType(r.Name, doc, "CustomResourceState", outputs, args)
	f.doc(prose.Paragraphs("New"+r.Name+" creates the resource as soon as its CRD and its operator's webhooks are ready.", deprecation))
	options := "opts"
	for _, version := range r.CRD.AllVersions {
		if version != r.Version {
			options += ", " + strconv.Quote(version)
		}
	}
	kindStencil.stamp(f, kindBlanks{Options: options, Name: r.Name, APIVersion: strconv.Quote(r.APIVersion()), Kind: strconv.Quote(r.CRD.Kind), State: r.StateName})
	patchStencil.stamp(f, patchBlanks{Name: r.PatchName, Resource: r.Name, APIVersion: strconv.Quote(r.APIVersion()), Kind: strconv.Quote(r.CRD.Kind), Options: options})
	for _, ref := range r.References {
		var fixed []string
		for _, key := range slices.Sorted(maps.Keys(ref.Fixed)) {
			fixed = append(fixed, strconv.Quote(key)+": "+strconv.Quote(ref.Fixed[key]))
		}
		referenceStencil.stamp(f, referenceBlanks{
			Resource: r.Name, Method: ref.Method, Output: f.qualify(ref.Shape.Module, ref.Shape.Name+"Output"),
			NameKey: strconv.Quote(ref.Name), NamespaceKey: strconv.Quote(ref.Namespace), Fixed: strings.Join(fixed, ", "),
		})
	}
	f.resourceFamily(r.Name, outputs)
}

func ownDoc(field *model.Field) string { return fieldDoc(field, []model.Path{{Field: field}}) }

// resourceType writes the struct of a resource or component, which embeds Pulumi's state, and its arguments.
func (f *file) resourceType(name, doc, state string, outputs []*model.Field, args []row) {
	rows := []row{{cells: []string{f.from(PulumiImport, state)}}}
	for _, field := range outputs {
		rows = append(rows, row{ownDoc(field), []string{field.GoName, f.output(field.Type, !field.Required), tag(field.Name, false)}})
	}
	// The first output has a comment, which parts it from the embedded state's shorter row.
	f.structType(doc, name, rows)
	f.structType(name+"Args are the arguments of [New"+name+"].", name+"Args", args)
}

func (f *file) resourceFamily(name string, outputs []*model.Field) {
	resourceStencil.stamp(f, named{name})
	f.families = append(f.families, family{name, "(*" + name + ")(nil)"})
	for _, field := range outputs {
		f.getter(name, newGetter(field, []model.Path{{Field: field}}), !field.Required)
	}
	f.collectionOf(model.List, collectionBlanks{Name: name + "Array", Plain: "[]*" + name, ItemInput: name + "Input", ItemOutput: name + "Output"})
	f.collectionOf(model.Map, collectionBlanks{Name: name + "Map", Plain: "map[string]*" + name, ItemInput: name + "Input", ItemOutput: name + "Output"})
}
