package nodejs

import (
	"slices"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// openInterfaces lets the values that a chart hands on whole take any further key. A Pulumi schema cannot say that
// of an object with fields, so it is added to the generator's interfaces by declaration merging.
func (s *source) openInterfaces(root *model.Module, declared sides) {
	open := slices.DeleteFunc(slices.Clone(root.Shapes), func(shape *model.Shape) bool {
		return !declared.input[shape] || !slices.ContainsFunc(shape.Uses, func(use model.Path) bool { return use.Field.Type.Leaf().TakesOthers() })
	})
	if len(open) == 0 {
		return
	}
	s.line("\n// The chart hands these objects on whole, so they take other keys beside their fields.")
	s.line(`declare module "./types/input" {`)
	s.line("    namespace %s {", root.TypeScript.Namespace)
	for _, shape := range open {
		s.line("        interface %sArgs { [key: string]: any }", shape.Name)
	}
	s.line("    }\n}")
}
