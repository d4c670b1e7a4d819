package nodejs

import (
	"slices"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/pschema"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// openInterfaces lets the values that a chart hands on whole take any further key. A Pulumi schema cannot say that
// of an object with fields, so it is added to the generator's interfaces by declaration merging.
func (s *source) openInterfaces(root *model.Module, declared pschema.Sides) {
	var open []string
	for _, path := range root.Paths {
		if shape := pschema.ShapeOf(path.Field); declared.Input(shape) && pschema.TakesOthers(shape) {
			open = append(open, shape.Name)
		}
	}
	if slices.Sort(open); len(open) == 0 {
		return
	}
	s.line("\n// The chart hands these objects on whole, so they take other keys beside their fields.")
	s.line(`declare module "./types/input" {`)
	s.line("    namespace %s {", root.TypeScript.Namespace)
	for _, name := range slices.Compact(open) {
		s.line("        interface %sArgs { [key: string]: any }", name)
	}
	s.line("    }\n}")
}
