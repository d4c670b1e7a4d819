package names

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/core"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// walkFields names the fields of object t and all below them. It returns text that is equal for equal structures.
func (s *scope) walkFields(t *model.Type, at place, members []string) string {
	s.nameFields(t, at.text, members)
	var structure strings.Builder
	for _, f := range t.Fields {
		fmt.Fprintf(&structure, "%q %s %t %s;", f.Name, f.GoName, f.Required, s.walk(f, at))
	}
	return structure.String()
}

// walk asks for the names of the type in field f of the object at parent, and returns that type's structure.
func (s *scope) walk(f *model.Field, parent place) string {
	if parent.twin != nil && f.Name == "metadata" && f.Type.Kind == model.Map {
		f.Type = core.Metadata().Clone()
	}
	t, nesting := f.Type.Leaf()
	if t.Kind != model.Object && len(t.Enum) == 0 {
		return nesting + t.Kind.String() + t.Accepted("|")
	}
	at := place{text: join(parent.text, f.Name), name: parent.name + f.GoName, depth: parent.depth + 1, resource: parent.resource}
	ask := request{key: at.text, rank: rankType, depth: at.depth, suffix: "Type", assign: func(name string) { t.Name = name }}
	if t.Named {
		at.name, ask.rank, ask.pos = t.Name, rankChosen, t.Pos
	}
	ask.name = at.name
	path := model.Path{Text: at.text, Field: f}
	s.module.Paths = append(s.module.Paths, path)

	if t.Kind != model.Object {
		ask.family = []string{"%"}
		ask.signature = s.signature(fmt.Sprint(t.Kind, t.Enum))
		s.wish(ask)
		s.wishConstants(t, at, ask.signature)
		return fmt.Sprint(nesting, t.Kind, slices.Sorted(slices.Values(t.Enum)))
	}

	u := &use{Path: path, scope: s, resource: at.resource, inCore: parent.twin != nil}
	s.uses = append(s.uses, u)
	if t.Shape = coreShape(f, parent); t.Shape != nil {
		at.twin = t.Shape.Type
	}
	structure := s.walkFields(t, at, objectMembers)
	switch {
	case t.Shape != nil:
		structure = t.Shape.ID()
	case t.Named:
		structure += t.Name
	}
	u.signature = s.signature(structure + strconv.FormatBool(t.Open))

	ask.family, ask.signature = objectFamily, u.signature
	for _, inner := range model.Nestings(nesting) {
		ask.family = slices.Concat(ask.family, collectionFamily(inner))
	}
	s.wish(ask)
	return nesting + strconv.Itoa(u.signature)
}

func (n *namer) signature(structure string) int {
	if n.signatures[structure] == 0 {
		n.signatures[structure] = len(n.signatures) + 1
	}
	return n.signatures[structure]
}

// coreShape returns the core type that stands for the object in f, or nil.
func coreShape(f *model.Field, parent place) *model.Shape {
	t, nesting := f.Type.Leaf()
	if parent.twin != nil {
		if twin := parent.twin.Field(f.Name); twin != nil {
			leaf, _ := twin.Type.Leaf()
			return leaf.Shape
		}
	}
	// Tools and docs know a kind's own spec and status by their names.
	if parent.depth == 0 && parent.resource != nil && (f.Name == "spec" || f.Name == "status") && t.Shape == nil {
		return nil
	}
	hasForm := func(shape *model.Shape) bool { return nesting == "" && shape.Ptr || shape.Collections[nesting] != "" }
	if t.Shape == nil {
		return core.Match(f.Name, t, hasForm)
	}
	if hasForm(t.Shape) {
		return t.Shape
	}
	return nil
}

// The methods and fields that generated types have of their own.
var (
	objectMembers    = []string{"ElementType", "ApplyT", "ApplyTWithContext", "OutputState", "Elem", "OtherFields"}
	componentMembers = []string{"ElementType", "HelmOptions", "OtherFields"}
	resourceMembers  = slices.Concat(objectMembers, []string{
		"ApiVersion", "Kind", "Metadata", "Ref", "ID", "URN", "GetProvider", "CustomResourceState", "ResourceState",
		"PulumiResourceName", "PulumiResourceType",
	})
)

// nameFields gives each field its Go name. Of two that want the same, the one that had it before keeps it, and else
// the one whose wire name is just that name with a small first letter.
func (s *scope) nameFields(t *model.Type, path string, members []string) {
	type wish struct {
		field     *model.Field
		name, key string
		order     int
	}
	wishes := make([]wish, len(t.Fields))
	for i, f := range t.Fields {
		w := wish{field: f, name: cmp.Or(f.GoName, exported(f.Name)), order: 2}
		switch {
		case f.GoName != "":
			w.order = 0
		case w.name[1:] != f.Name[min(1, len(f.Name)):] || f.Name == "" || f.Name[0] < 'a' || f.Name[0] > 'z':
			w.key, w.order = join(path, f.Name)+" field", 3
			if s.memory.knows(s.id, w.key) {
				w.order = 1
			}
		}
		wishes[i] = w
	}
	slices.SortStableFunc(wishes, func(a, b wish) int { return a.order - b.order })

	taken := make(map[string]bool, len(wishes))
	for _, w := range wishes {
		name := w.name
		if w.order > 0 && len(s.memory.previous.Settled) > 0 {
			name = cmp.Or(s.memory.settled(s.id, join(path, w.field.Name)+" field"), name)
		}
		for taken[name] || slices.Contains(members, name) || isConversion(name) {
			name += "_"
		}
		if w.order == 0 && name != w.name {
			s.diags.Errorf(w.field.Type.Pos, "%s cannot have the field name %s, which is taken", join(path, w.field.Name), w.name)
		}
		if w.key != "" || name != w.name {
			s.memory.record(s.id, join(path, w.field.Name)+" field", w.name, name)
		}
		w.field.GoName, taken[name] = name, true
	}
}

// isConversion reports whether name has the form of Pulumi's To...Output methods.
func isConversion(name string) bool {
	return strings.HasPrefix(name, "To") && len(name) > len("ToOutput") && name[2] >= 'A' && name[2] <= 'Z' &&
		strings.HasSuffix(strings.TrimSuffix(name, "WithContext"), "Output")
}

func (s *scope) wishConstants(t *model.Type, at place, signature int) {
	t.Constants = make([]string, len(t.Enum))
	for i, member := range t.Enum {
		text := member.Text()
		ask := request{
			key: at.text + "=" + string(member), rank: rankConstant, name: at.name + constant(text), suffix: "Value",
			family: []string{"%"}, signature: s.signature(fmt.Sprint(signature, member)), assign: func(name string) { t.Constants[i] = name },
		}
		// "Replace" keeps its name beside "replace".
		if constant(text) != text {
			ask.depth = 1
			if text == strings.ToLower(text) && strings.EqualFold(constant(text), text) {
				ask.suffix = "Lower"
			}
		}
		s.wish(ask)
	}
}
