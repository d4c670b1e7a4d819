package python

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	generator "github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/pschema"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// typeFiles are the classes and typed dicts of Pulumi's generator, in a frame that loads each file on first use.
func typeFiles(pkg *model.Package) ([]fileset.File, error) {
	bound, err := pschema.BindPython(pkg)
	if err != nil {
		return nil, err
	}
	generated, err := generator.GeneratePackage("Pulumi's Python generator", bound, nil, schema.NewCachedLoader(nil))
	if err != nil {
		return nil, err
	}
	files := []fileset.File{markedFile("_types/__init__.py", nil), markedFile("_types/_utilities.py", []byte(utilities))}
	modules := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(generated)) {
		if parts := strings.Split(name, "/"); len(parts) == 3 && parts[2] != "__init__.py" {
			// The generator's other files take the enums from _enums.py, which enumAliases writes.
			file := strings.Replace(parts[2], "_enums", "_members", 1)
			files = append(files, markedFile(path.Join("_types", parts[1], file), generated[name]))
			modules[parts[1]] = append(modules[parts[1]], file)
		}
	}
	for namespace, has := range modules {
		files = append(files, typesIndex(namespace, has), enumAliases(namespace, bound))
	}
	return files, nil
}

// utilities is all that the types use of the generator's own _utilities.py.
const utilities = `from pulumi import deprecated as deprecated
`

func typesIndex(namespace string, has []string) fileset.File {
	var s source
	s.line("import typing as _t\n\nfrom ..._runtime import lazy as _lazy\n\nif _t.TYPE_CHECKING:")
	sources := []string{"_enums"}
	if slices.Contains(has, "_inputs.py") {
		sources = append(sources, "_inputs")
	}
	for _, source := range sources {
		s.line("    from .%s import *", source)
	}
	if slices.Contains(has, "outputs.py") {
		s.line("    from . import outputs as outputs")
	}
	s.line("else:\n    __getattr__ = _lazy(__name__, (\"outputs\",), %s)", tuple(sources))
	return s.file("_types/" + namespace + "/__init__.py")
}

// enumAliases lets a field take an enum's plain values beside its members.
func enumAliases(namespace string, bound *schema.Package) fileset.File {
	var s source
	for _, t := range bound.Types {
		enum, ok := t.(*schema.EnumType)
		if !ok || strings.Split(enum.Token, ":")[1] != namespace {
			continue
		}
		if s.Len() == 0 {
			s.line("import typing as _t\n\nfrom . import _members\n")
		}
		var values []string
		for _, member := range enum.Elements {
			switch value := member.Value.(type) {
			case string:
				values = append(values, Quote(value))
			case int32:
				values = append(values, strconv.Itoa(int(value)))
			}
		}
		plain := "float" // A Literal cannot hold one.
		if len(values) > 0 {
			plain = "_t.Literal[" + strings.Join(values, ", ") + "]"
		}
		s.line("%s: _t.TypeAlias = _t.Union[_members.%[1]s, %s]", strings.Split(enum.Token, ":")[2], plain)
	}
	return s.file("_types/" + namespace + "/_enums.py")
}

// side says which form of a type an annotation is for.
type side uint8

const (
	input side = iota
	// patch is an input in which no field is required.
	patch
	output
)

// annotations spells the types of a file's arguments and properties, and collects the imports that they need.
type annotations struct {
	module  *model.Module
	imports map[string]bool
}

func (a *annotations) of(f *model.Field, form side) string { return a.spell(f.Type, f, form) }

func (a *annotations) spell(t *model.Type, f *model.Field, form side) string {
	var spelled string
	switch {
	case t.Kind == model.Object:
		spelled = a.object(f, form)
	case t.Kind == model.List:
		spelled = "_t.Sequence[" + a.spell(t.Elem, f, form) + "]"
	case t.Kind == model.Map:
		spelled = "_t.Mapping[_b.str, " + a.spell(t.Elem, f, form) + "]"
	case pschema.IsEnum(t):
		spelled = a.qualified(a.module) + pschema.PythonTypeName(t.Name)
	case len(t.Accepts) > 0:
		var kinds []string
		for _, kind := range t.Accepts {
			kinds = append(kinds, plainTypes[kind])
		}
		spelled = strings.Join(kinds, " | ")
	default:
		spelled = plainTypes[t.Kind]
	}
	if form == output || spelled == plainTypes[model.Any] {
		return spelled
	}
	return "_pulumi.Input[" + spelled + "]"
}

const anyMap = "_t.Mapping[_b.str, _t.Any]"

var plainTypes = map[model.Kind]string{
	model.Any: "_t.Any", model.String: "_b.str", model.Int: "_b.int", model.Number: "_b.float", model.Bool: "_b.bool",
	model.List: "_t.Sequence[_t.Any]", model.Map: anyMap, model.Object: anyMap, model.Asset: "_pulumi.Asset | _pulumi.Archive",
}

func (a *annotations) object(f *model.Field, form side) string {
	shape := pschema.ShapeOf(f)
	prefix, name := a.qualified(shape.Module), pschema.PythonTypeName(shape.Name)
	if shape.IsCore() {
		name = shape.KubernetesName
	}
	switch {
	case name == "":
		return anyMap
	case form == output:
		return prefix + "outputs." + name
	}
	spelled := prefix + name + "Args | " + prefix + name + "ArgsDict"
	// A typed dict cannot take further keys, or do without a required one.
	if pschema.TakesOthers(shape) || f.Type.Leaf().Partial || form == patch && f.Name != "metadata" && pschema.Demands(f.Type) {
		spelled += " | " + anyMap
	}
	return spelled
}

// qualified returns what stands before the names of a module's types.
func (a *annotations) qualified(module *model.Module) string {
	alias := "_" + namespace(module)
	if module.Role == model.CoreModule {
		a.imports["import pulumi_kubernetes."+strings.ReplaceAll(module.Path, "/", ".")+" as "+alias] = true
	} else {
		a.imports["from "+toRoot(a.module)+"_types import "+namespace(module)+" as "+alias] = true
	}
	return alias + "."
}

// toRoot is the start of a relative import from a module's folder to the package's.
func toRoot(module *model.Module) string {
	if module.Role == model.RootModule {
		return "."
	}
	return "..."
}

// nameFile gives each path of a module its own name, which stays when shapes come to be shared differently.
func nameFile(module *model.Module, declared pschema.Sides) *source {
	var body source
	a, named := &annotations{module, map[string]bool{}}, map[string]bool{}
	for _, path := range module.Paths {
		leaf, shape := path.Field.Type.Leaf(), pschema.ShapeOf(path.Field)
		if named[leaf.Name] || shape.IsCore() {
			continue
		}
		named[leaf.Name] = true
		if home, name := declaringEnum(path, module); name != "" {
			alias := "_" + namespace(home) + "_members"
			a.imports["from "+toRoot(module)+"_types."+namespace(home)+" import _members as "+alias] = true
			body.line("%s = %s.%s", leaf.Name, alias, pschema.PythonTypeName(name))
		}
		if declared.Input(shape) {
			body.line("%sArgs = %s%sArgs\n%[1]sArgsDict = %[2]s%[3]sArgsDict", leaf.Name, a.qualified(shape.Module), pschema.PythonTypeName(shape.Name))
		}
		if declared.Output(shape) {
			body.line("%s = %soutputs.%s", Identifier(leaf.Name), a.qualified(shape.Module), pschema.PythonTypeName(shape.Name))
		}
	}
	s := new(source)
	for _, statement := range slices.Sorted(maps.Keys(a.imports)) {
		s.line("%s", statement)
	}
	s.line("\n%s", strings.TrimSpace(body.String()))
	return s
}

// declaringEnum returns where the generator has declared the enum at a path, if it has, and under which name.
func declaringEnum(at model.Path, module *model.Module) (*model.Module, string) {
	owner, f := &model.Shape{Module: module}, at.Field
	if at.Owner != nil && at.Owner.Shape != nil && at.Owner.Shape.Module.Role != model.RootModule {
		owner = at.Owner.Shape
		f = owner.Type.Field(f.Name)
	}
	if f == nil || owner.IsCore() || !pschema.IsEnum(f.Type.Leaf()) {
		return nil, ""
	}
	return owner.Module, pschema.EnumName(owner, f)
}
