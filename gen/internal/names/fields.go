package names

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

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
// the one whose wire name is just that name with a small first letter. It returns the names that the wire names
// alone do not give, as text.
func (s *scope) nameFields(t *model.Type, path string, members []string) (unusual string) {
	type wish struct {
		field     *model.Field
		name, key string
		order     int
	}
	wishes := make([]wish, len(t.Fields))
	usual := make([]string, len(t.Fields))
	for i, f := range t.Fields {
		usual[i] = exported(f.Name)
		w := wish{field: f, name: cmp.Or(f.GoName, usual[i]), order: 2}
		switch {
		case f.GoName != "":
			w.order = 0
		case w.name[1:] != f.Name[min(1, len(f.Name)):] || f.Name == "" || f.Name[0] < 'a' || f.Name[0] > 'z':
			w.key, w.order = model.JoinPath(path, f.Name)+" field", 3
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
			name = cmp.Or(s.memory.settled(s.id, model.JoinPath(path, w.field.Name)+" field", isExported), name)
		}
		for taken[name] || slices.Contains(members, name) || isConversion(name) {
			name += "_"
		}
		if w.order == 0 && name != w.name {
			s.diags.Errorf(w.field.Type.Pos, "%s cannot have the field name %s, which is taken", model.JoinPath(path, w.field.Name), w.name)
		}
		if w.key != "" || name != w.name {
			s.memory.record(s.id, model.JoinPath(path, w.field.Name)+" field", w.name, name)
		}
		w.field.GoName, taken[name] = name, true
	}
	for i, f := range t.Fields {
		if f.GoName != usual[i] {
			unusual += strconv.Quote(f.Name) + f.GoName
		}
	}
	return unusual
}

// isConversion reports whether name has the form of Pulumi's To...Output methods.
func isConversion(name string) bool {
	return strings.HasPrefix(name, "To") && len(name) > len("ToOutput") && name[2] >= 'A' && name[2] <= 'Z' &&
		strings.HasSuffix(strings.TrimSuffix(name, "WithContext"), "Output")
}
