package python

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/pschema"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// crdsShape is the arguments of the CRDs component.
const crdsShape = "CRDs"

// shapeTable is what the client needs to encode and decode objects. Its _runtime/shapes.py explains the spelling.
type shapeTable struct {
	rows    map[string]map[string]string
	modules map[string]*model.Module
}

func shapeFiles(pkg *model.Package) []fileset.File {
	t := &shapeTable{rows: map[string]map[string]string{}, modules: map[string]*model.Module{}}
	for _, module := range pkg.Modules {
		for _, r := range module.Resources {
			fields := slices.DeleteFunc(slices.Clone(r.Inputs), func(f *model.Field) bool { return f.Constant != "" })
			// A status is read back, and never required of a program.
			if status := r.Type.Field("status"); status != nil {
				fields = append(fields, &model.Field{Name: status.Name, Type: status.Type})
			}
			t.add(&model.Shape{Module: module, Name: r.Name}, fields)
		}
	}
	if chart := pkg.Chart; chart != nil {
		t.add(&model.Shape{Module: pkg.Root, Name: chart.Component}, chart.Inputs)
		t.spell(chart.Status.Type, &model.Shape{}, chart.Status)
	}
	t.add(&model.Shape{Module: pkg.Root, Name: crdsShape}, pschema.CRDsInputs())

	files := []fileset.File{markedFile("_shapes/__init__.py", nil)}
	for name, module := range t.modules {
		var s source
		outputs := "{sdk}._types." + name + ".outputs"
		if module.Role == model.CoreModule {
			outputs = "pulumi_kubernetes." + strings.ReplaceAll(module.Path, "/", ".") + ".outputs"
		}
		s.line("OUTPUTS = %s\n\n# Each has whether it is open, and then its fields: name, wire name, type, required.\nSHAPES = {", Quote(outputs))
		for _, shape := range slices.Sorted(maps.Keys(t.rows[name])) {
			s.line("    %s: (%s),", Quote(shape), t.rows[name][shape])
		}
		s.line("}")
		files = append(files, s.file("_shapes/"+name+".py"))
	}
	return files
}

// shapeKey returns how the table spells a shape.
func shapeKey(shape *model.Shape) string {
	if shape.IsCore() {
		return namespace(shape.Module) + "." + shape.KubernetesName
	}
	return namespace(shape.Module) + "." + pschema.PythonTypeName(shape.Name)
}

func (t *shapeTable) add(shape *model.Shape, fields []*model.Field) string {
	module, name, _ := strings.Cut(shapeKey(shape), ".")
	if t.rows[module] == nil {
		t.rows[module], t.modules[module] = map[string]string{}, shape.Module
	}
	if _, seen := t.rows[module][name]; seen {
		return shapeKey(shape)
	}
	t.rows[module][name] = "" // A core shape can contain itself.
	partial := slices.ContainsFunc(shape.Uses, func(use model.Path) bool { return use.Field.Type.Leaf().Partial })
	// The program's Kubernetes package may be newer than our list of its fields.
	row := []string{boolean(shape.IsCore() || pschema.TakesOthers(shape)) + ","}
	for _, f := range fields {
		row = append(row, fmt.Sprintf("(%s, %s, %s, %s),", Quote(FieldName(f)), Quote(f.Name), Quote(t.spell(f.Type, shape, f)), boolean(f.Required && !partial)))
	}
	t.rows[module][name] = strings.Join(row, " ")
	return shapeKey(shape)
}

func (t *shapeTable) spell(at *model.Type, owner *model.Shape, f *model.Field) string {
	switch shape := pschema.ShapeOf(f); {
	case at.Kind == model.List:
		return "[" + t.spell(at.Elem, owner, f)
	case at.Kind == model.Map:
		return "{" + t.spell(at.Elem, owner, f)
	case at.Kind == model.Int || slices.Contains(at.Accepts, model.Int) && !slices.Contains(at.Accepts, model.Number):
		return "int"
	case at.Kind != model.Object || shape.IsCore() && shape.KubernetesName == "":
		return ""
	case shape.IsCore() && pschema.IsPartial(owner, f):
		return t.add(shape, shape.Type.Fields) + "?"
	default:
		return t.add(shape, shape.Type.Fields)
	}
}

func boolean(value bool) string {
	if value {
		return "True"
	}
	return "False"
}
