package names

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// The names that Pulumi, or the constructors of Python and of the plugin, have a use for.
var (
	reservedEverywhere = []string{"pulumi"}
	reservedAtTheTop   = []string{"pulumi", "id", "urn", "self", "resourceName", "opts", "getProvider", "deadline"}
	reservedInCharts   = append(slices.Clip(reservedAtTheTop), "helmOptions")
	reservedInKinds    = append(slices.Clip(reservedAtTheTop),
		"apiVersion", "kind", "metadata", "get", "ref", "otherFields", "waitFor", "waitForField", "beforeInstall")
)

// namePortably renames the fields that Python or a Pulumi schema could not have: one that is no identifier, and all but
// one of those that differ only in case and punctuation.
func (s *scope) namePortably() {
	if s.module.Role == model.RootModule {
		if s.pkg.Chart != nil {
			s.renameFields("values", s.pkg.Chart.Values, reservedInCharts)
		}
		if s.pkg.Refs != nil {
			s.renameShapes(s.pkg.Refs.Shapes)
		}
	}
	for _, r := range s.module.Resources {
		s.renameFields(r.CRD.Kind, r.Type, reservedInKinds)
	}
	s.renameShapes(s.module.Shapes)
}

func (s *scope) renameShapes(shapes []*model.Shape) {
	for _, shape := range shapes {
		s.renameFields(shape.Name, shape.Type, reservedEverywhere)
		for _, f := range shape.Type.Fields {
			for i := 0; f.Renamed != "" && i < len(shape.Uses); i++ {
				shape.Uses[i].Field.Type.Leaf().Field(f.Name).Renamed = f.Renamed
			}
		}
	}
}

// renameFields gives a name that two fields want to the one that had it, and else to the one that is spelled plainly.
func (s *scope) renameFields(owner string, t *model.Type, reserved []string) {
	var plain, unusual []claim
	names := make([]string, len(t.Fields))
	for i, f := range t.Fields {
		c := claim{key: model.JoinPath(owner, f.Name), wanted: f.Name, name: &names[i], next: func(name string) string { return name + "Field" }}
		if !isPortable(f.Name) {
			c.wanted = portableOf(f.Name)
		}
		// Nearly all names are plain, and the lock need not hold those.
		if isPlain(f.Name) {
			plain = append(plain, c)
			continue
		}
		c.early = s.memory.knows(s.id, c.key+" portable")
		s.memory.remember(s.id, c.key+" portable")
		unusual = append(unusual, c)
	}
	namespace{memory: s.memory, id: "portable " + s.id, isLegal: isPortable, fold: schema.ReducePropertyName, reserved: reserved}.settle(append(plain, unusual...))
	for i, f := range t.Fields {
		if names[i] != f.Name {
			f.Renamed = names[i]
		}
	}
}

func isLetter(r rune) bool { return r < unicode.MaxASCII && unicode.IsLetter(r) }

func isPortable(name string) bool {
	return name != "" && isLetter(rune(name[0])) && !strings.ContainsFunc(name, func(r rune) bool { return !isLetter(r) && r != '_' && (r < '0' || r > '9') })
}

// isPlain reports whether a name is in camel case, with no run of capitals.
func isPlain(name string) bool {
	for i := range len(name) {
		if name[i] == '_' || unicode.IsUpper(rune(name[i])) && (i == 0 || unicode.IsUpper(rune(name[i-1]))) {
			return false
		}
	}
	return isPortable(name)
}

// portableOf makes "no-proxy" into noProxy, "-XX" into xx, and "404" into x404.
func portableOf(wire string) string {
	name := words(strings.Map(func(r rune) rune {
		if r >= unicode.MaxASCII {
			return ' '
		}
		return r
	}, wire))
	if !strings.ContainsFunc(wire, func(r rune) bool { return isLetter(r) && unicode.IsLower(r) }) {
		return strings.ToLower(name)
	}
	return strings.ToLower(name[:1]) + name[1:]
}
