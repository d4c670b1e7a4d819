package names

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// The names that go with an object and with a resource, with "%" for its own.
var (
	objectFamily   = []string{"%", "%Args", "%Input", "%Output", "%Ptr", "%PtrInput", "%PtrOutput"}
	resourceFamily = slices.Concat([]string{"%", "%Args", "%Input", "%Output", "New%", "Get%", "%Exists"}, collectionFamily("Array"), collectionFamily("Map"))
)

func collectionFamily(suffix string) []string {
	return []string{"%" + suffix, "%" + suffix + "Input", "%" + suffix + "Output"}
}

// wishTypes names the fields of each object of the module, and asks for the type names of its objects and enums.
// A type wants its owner's name and then its field's; wanted holds those of the owners at the top.
func (s *scope) wishTypes(wanted map[*model.Type]string) {
	unusual := map[*model.Type]string{}
	for _, at := range s.module.Paths {
		t := at.Field.Type.Leaf()
		if wanted[t] = wanted[at.Owner] + at.Field.GoName; t.Named {
			wanted[t] = t.Name
		}
		if names := s.nameFields(t, at.Text, objectMembers); names != "" && !t.Shape.IsCore() {
			unusual[t] = names
		}
	}
	// Objects of one structure still need a declaration each if any field below them has another Go name.
	for _, at := range slices.Backward(s.module.Paths) {
		if below := unusual[at.Field.Type.Leaf()]; below != "" && at.Owner != nil && !at.Owner.Shape.IsCore() {
			unusual[at.Owner] += strconv.Quote(at.Field.Name) + "{" + below + "}"
		}
	}

	for _, at := range s.module.Paths {
		t := at.Field.Type.Leaf()
		ask := request{key: at.Text, rank: rankType, depth: at.Depth, name: wanted[t], suffix: "Type", assign: func(name string) { t.Name = name }}
		if t.Named {
			ask.rank, ask.pos = rankChosen, t.Pos
		}
		if t.Kind == model.Object {
			s.declarations[t] = strconv.Itoa(t.Structure) + unusual[t]
			ask.family, ask.declaration = objectFamily, s.declarations[t]
			for _, level := range at.Field.Type.Nesting().Levels() {
				ask.family = slices.Concat(ask.family, collectionFamily(level.Suffix()))
			}
		} else {
			ask.family, ask.declaration = []string{"%"}, fmt.Sprint(t.Kind, t.Enum)
			s.wishConstants(at, ask)
		}
		s.wish(ask)
	}
}

// wishConstants asks for the names of an enum's members. enum is the request for its type.
func (s *scope) wishConstants(at model.Path, enum request) {
	t := at.Field.Type.Leaf()
	t.Constants = make([]string, len(t.Enum))
	for i, member := range t.Enum {
		text := member.Text()
		ask := request{
			key: constantKey(at, member), rank: rankConstant, name: enum.name + constant(text), suffix: "Value",
			family: []string{"%"}, declaration: enum.declaration + string(member), assign: func(name string) { t.Constants[i] = name },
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

func constantKey(at model.Path, member model.Literal) string { return at.Text + "=" + string(member) }
