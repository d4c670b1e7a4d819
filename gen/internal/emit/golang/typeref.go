package golang

import (
	"strconv"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// builtInDepth is how many lists and maps Pulumi's own types go around a scalar.
const builtInDepth = 3

// missingNesting is the only one within that depth that Pulumi lacks.
const missingNesting = "MapArrayArray"

var scalarNames = map[model.Kind]string{
	model.Any: "", model.String: "String", model.Int: "Int", model.Number: "Float64", model.Bool: "Bool", model.Asset: "AssetOrArchive",
}

// Form returns the name of the type that builds an input of t, which is at a path of the module in: "TolerationArray"
// or "StringMap", and for an object its plain name. The module returned is nil for a type of Pulumi's.
func Form(t *model.Type, in *model.Module) (*model.Module, string) {
	leaf, nesting := t.Leaf(), t.Nesting()
	switch {
	case leaf.Kind == model.Object && leaf.Name != "" && leaf.Recurs == nil && !leaf.Shape.IsCore():
		// The path's own name stays when shapes come to be shared differently. The shape's does not.
		return in, leaf.Name + nesting.Suffix()
	case leaf.Kind == model.Object && len(nesting) == 0:
		return leaf.Shape.Module, leaf.Shape.Name
	case leaf.Kind == model.Object:
		return leaf.Shape.Module, leaf.Shape.Collection(nesting)
	case len(nesting) > builtInDepth, nesting.Suffix() == missingNesting:
		return in, scalarNames[leaf.Kind] + nesting.Suffix()
	}
	return nil, scalarNames[leaf.Kind] + nesting.Suffix()
}

// form returns the qualified name to which "Input" or "Output" is added.
func (f *file) form(t *model.Type, optional bool) string {
	module, name := Form(t, f.module)
	if optional && hasPtr(t) {
		name += "Ptr"
	}
	if module == nil {
		return f.from(PulumiImport, name)
	}
	return f.qualify(module, name)
}

func hasPtr(t *model.Type) bool { return t.Kind != model.Any && t.Kind != model.Asset && t.Elem == nil }

func (f *file) input(t *model.Type, optional bool) string { return f.form(t, optional) + "Input" }

func (f *file) output(t *model.Type, optional bool) string {
	if t.Kind == model.Any {
		return f.from(PulumiImport, "AnyOutput")
	}
	return f.form(t, optional) + "Output"
}

// plain returns the Go type of a resolved value.
func (f *file) plain(t *model.Type, optional bool) string {
	if optional && hasPtr(t) {
		return "*" + f.plain(t, false)
	}
	switch t.Kind {
	case model.List:
		return "[]" + f.plain(t.Elem, false)
	case model.Map:
		return "map[string]" + f.plain(t.Elem, false)
	case model.Object, model.Asset:
		return f.form(t, false)
	case model.Any:
		return "any"
	default:
		return strings.ToLower(scalarNames[t.Kind])
	}
}

// tag returns a struct tag that holds the exact wire name.
func tag(wireName string, required bool) string {
	text := "pulumi:" + strconv.Quote(wireName)
	if required {
		text += ` required:"true"`
	}
	if strconv.CanBackquote(text) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}
