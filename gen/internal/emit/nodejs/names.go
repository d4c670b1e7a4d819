package nodejs

import (
	"maps"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/pschema"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// typeNames gives each path of a module its own name, which stays when shapes come to be shared differently.
func (m *module) typeNames(of *model.Module, declared pschema.Sides) {
	named, enums := map[string]bool{}, map[string]string{}
	m.types.line("")
	for _, path := range of.Paths {
		leaf, shape := path.Field.Type.Leaf(), pschema.ShapeOf(path.Field)
		// Paths of equal types may have the same name.
		if named[leaf.Name] || shape.IsCore() {
			continue
		}
		named[leaf.Name] = true
		if pschema.IsEnum(leaf) {
			m.enum(leaf, enums)
		}
		if declared.Input(shape) {
			m.types.line("export type %sArgs = inputs.%sArgs;", leaf.Name, qualified(shape.Module, shape.Name))
		}
		if declared.Output(shape) {
			m.types.line("export type %s = outputs.%s;", leaf.Name, qualified(shape.Module, shape.Name))
		}
	}
}

// enum writes the constants of an enum, or names an equal one among earlier, which has them by their members.
func (m *module) enum(t *model.Type, earlier map[string]string) {
	members := make([]string, len(t.Enum))
	for i, literal := range t.Enum {
		members[i] = t.Members[i] + ": " + string(literal)
	}
	text := strings.Join(members, ", ")
	if equal := earlier[text]; equal != "" {
		m.code.line("exports.%s = exports.%s;", t.Name, equal)
		m.types.line("export declare const %s: typeof %s;\nexport type %[1]s = %[2]s;", t.Name, equal)
		return
	}
	earlier[text] = t.Name
	m.code.line("exports.%s = { %s };", t.Name, text)
	m.types.line("export declare const %s: { readonly %s };", t.Name, strings.Join(members, "; readonly "))
	m.types.line("export type %s = (typeof %[1]s)[keyof typeof %[1]s];", t.Name)
}

// enumTypes are the enums as the generator's interfaces refer to them. members has each one's, by namespace and name.
func enumTypes(members map[string]map[string][]string) []byte {
	var s source
	s.line("export {};")
	for _, namespace := range slices.Sorted(maps.Keys(members)) {
		s.line("\nexport namespace %s {", namespace)
		for _, name := range slices.Sorted(maps.Keys(members[namespace])) {
			s.line("    export type %s = %s;", name, strings.Join(members[namespace][name], " | "))
		}
		s.line("}")
	}
	return s.Bytes()
}

func qualified(module *model.Module, name string) string {
	return module.TypeScript.Namespace + "." + name
}
