package golang

import (
	"strconv"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// pathNames are the names that a path gives and that no shape of its module declares.
type pathNames struct {
	model.Path
	// object and ptr ask for the aliases of those forms, and nestings for those of collections.
	object, ptr bool
	nestings    []model.Nesting
	enum        bool
}

// nameSet holds the names that a package has so far. Paths of equal type can share a name.
type nameSet map[string]bool

func declaredNames(m *model.Module) nameSet {
	names := nameSet{}
	for _, shape := range m.Shapes {
		names[shape.Name] = true
		for _, collection := range shape.Collections {
			names[collection.Name] = true
		}
	}
	return names
}

// claim returns what is still to be declared for paths.
func (names nameSet) claim(paths []model.Path) (claimed []pathNames) {
	isNew := func(name string) bool {
		had := names[name]
		names[name] = true
		return !had
	}
	for _, p := range paths {
		t := p.Field.Type.Leaf()
		entry := pathNames{Path: p}
		if t.Kind != model.Object {
			entry.enum = isNew(t.Name)
		} else {
			entry.object = isNew(t.Name)
			entry.ptr = entry.object && t.Shape.Ptr
			for _, level := range p.Field.Type.Nesting().Levels() {
				if t.Shape.Collection(level) != "" && isNew(t.Name+level.Suffix()) {
					entry.nestings = append(entry.nestings, level)
				}
			}
		}
		claimed = append(claimed, entry)
	}
	return claimed
}

func (f *file) pathNames(p pathNames) {
	t := p.Field.Type.Leaf()
	if p.enum {
		f.enum(p.Text, t)
	}
	var aliases []row
	alias := func(name, target string, suffixes ...string) {
		target = f.qualify(t.Shape.Module, target)
		for _, suffix := range suffixes {
			aliases = append(aliases, row{cells: []string{name + suffix, "= " + target + suffix}})
		}
	}
	if p.object {
		alias(t.Name, t.Shape.Name, "", "Args", "Input", "Output")
	}
	if p.ptr {
		alias(t.Name, t.Shape.Name, "PtrInput", "PtrOutput")
	}
	for _, nesting := range p.nestings {
		alias(t.Name+nesting.Suffix(), t.Shape.Collection(nesting), "", "Input", "Output")
	}
	if len(aliases) > 0 {
		doc := "The types of " + p.Text + ", which has the fields of [" + f.qualify(t.Shape.Module, t.Shape.Name) + "]."
		if !t.Shape.IsCore() {
			doc += " Use these names here: the two may differ in a later version."
		}
		f.doc(doc)
		f.block("type (", aliases, ")")
	}
	if p.ptr {
		f.write("// ", t.Name, "Ptr returns its argument as an optional input.\n")
		f.write("var ", t.Name, "Ptr = ", f.qualify(t.Shape.Module, t.Shape.Name+"Ptr"), "\n\n")
	}
}

// enum writes constants of Pulumi's own scalar type, so that they and plain values fit the same field.
func (f *file) enum(path string, t *model.Type) {
	f.doc(t.Name + " is the type of the constants for " + path + ".")
	f.write("type ", t.Name, " = ", f.form(t, false), "\n\n")
	rows := make([]row, len(t.Enum))
	for i, member := range t.Enum {
		value := member.Text()
		if t.Kind == model.String {
			value = strconv.Quote(value)
		}
		rows[i].cells = []string{t.Constants[i], t.Name, "= " + value}
	}
	f.write("// The values of [", t.Name, "].\n")
	f.block("const (", rows, ")")
}
