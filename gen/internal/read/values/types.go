package values

import (
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/usage"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/values/comments"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

func (r *reader) typeOf(e *evidence) *model.Type {
	if t := r.recursion(e); t != nil {
		return t
	}
	for _, use := range e.uses {
		for _, peer := range use.Peers {
			e.similar = append(e.similar, r.defaults[peer]...)
		}
	}
	p := r.destinationOf(e)
	t := &model.Type{}
	switch kinds := decideKinds(e, p).kinds(); {
	case len(kinds) != 1:
		t.Accepts = kinds
	case kinds[0] == model.List:
		t.Kind, t.Elem = model.List, r.typeOf(e.element(model.List, p.expected()))
	case kinds[0] == model.Map:
		t = r.mapping(e, p.expected())
	default:
		t.Kind = kinds[0]
		t.Quantity = t.Kind == model.String && e.expected != nil && e.expected.Quantity
	}
	t.Pos = r.position(e)
	t.Nullable = slices.ContainsFunc(e.defaults(), yamldoc.IsNull)
	if len(e.schemas) == 1 {
		declared := e.schemas[0].Type
		t.Nullable, t.Rules = t.Nullable || declared.Nullable, declared.Rules
		if t.Kind != model.Any {
			t.Enum = declared.Enum
		}
	}
	return t
}

func (r *reader) position(e *evidence) diag.Pos {
	for _, example := range []bool{false, true} {
		for _, entry := range e.entries {
			if file := r.positions[entry]; entry.Example == example && file != "" {
				return diag.Pos{File: file, Line: entry.Line}
			}
		}
		if len(e.schemas) > 0 {
			return e.schemas[0].Type.Pos
		}
	}
	if len(e.uses) > 0 {
		return e.uses[0].Pos()
	}
	return diag.Pos{}
}

// mapping chooses among a core type, a map and an object.
func (r *reader) mapping(e *evidence, expected *model.Type) *model.Type {
	if expected != nil && expected.Kind == model.Object && fits(e, expected) && !isPartOf(e, expected) {
		return coreObject(e, expected)
	}
	if e.subcharts == nil && expected == nil && isMostlyUnknown(e) && !e.facts().Has(usage.Ranged) {
		return model.FreeForm(diag.Pos{})
	}
	if e.subcharts == nil && hasChosenKeys(e, expected) {
		return &model.Type{Kind: model.Map, Elem: r.typeOf(e.element(model.Map, expected))}
	}
	if t := r.object(e, expected); len(t.Fields) > 0 {
		return t
	}
	return &model.Type{Kind: model.Map, Elem: r.typeOf(e.element(model.Map, expected))}
}

// isPartOf reports whether a value is only a part of a Kubernetes object, whose other fields the template writes.
// The core type would not do then: it demands required fields that the user need not give.
func isPartOf(e *evidence, whole *model.Type) bool {
	if e.elementOf == model.List {
		return false
	}
	children := e.children()
	return slices.ContainsFunc(whole.Fields, func(f *model.Field) bool {
		return f.Required && children[f.Name] == nil && (!e.placeholder() || endsIn(whole.Name, "spec, container, port"))
	})
}

func coreField(f *model.Field) *model.Type {
	if f.Type.Kind == model.Any && endsIn(f.Name, intOrStrings+", port") {
		return model.IntOrString(diag.Pos{})
	}
	return f.Type.Clone()
}

// hasChosenKeys reports whether the user chooses the keys of a mapping, so that those of its default are only samples.
func hasChosenKeys(e *evidence, expected *model.Type) bool {
	samples, described := kindSet(0), false
	for _, child := range e.children() {
		samples |= kindsOfNodes(child.defaults()...)
		described = described || len(child.defaults()) > 0 && (len(child.schemas) > 0 || child.used() || child.comment() != "")
	}
	if expected != nil && expected.Kind == model.Map {
		return samples&structured == 0 && (!described || conventionalType(e.name) != "")
	}
	for _, schema := range e.schemas {
		if schema.Type.Kind == model.Map && kindsOfType(schema.Type.Elem) != 0 {
			return true
		}
	}
	if !e.facts().Has(usage.Ranged) {
		return false
	}
	if readByKey(e.each()) {
		return samples&^mapping == 0
	}
	return !described && !readByKey(e.uses) && samples&^text == 0
}

// isMostlyUnknown recognises a free-form mapping of which templates happen to look at a few keys.
func isMostlyUnknown(e *evidence) bool {
	if !e.placeholder() || !e.facts().Has(usage.Passed) || e.elementOf == model.List {
		return false
	}
	children, balance := e.children(), 0
	for _, child := range children {
		switch {
		case len(child.schemas) > 0:
			return false
		case child.exists():
			balance++
		default:
			balance--
		}
	}
	return balance < 0 || children["apiVersion"] != nil
}

func (r *reader) object(e *evidence, expected *model.Type) *model.Type {
	t := &model.Type{Kind: model.Object, Open: isOpen(e), Exact: isExact(e)}
	children := r.members(e)
	if expected != nil && expected.Kind == model.Object && e.handedOn() {
		// The chart adds keys of its own, such as "enabled", to a Kubernetes object.
		for _, f := range expected.Fields {
			if children[f.Name] == nil {
				t.Fields = append(t.Fields, &model.Field{Name: f.Name, Type: coreField(f), Description: describeCore(expected, f.Name), Undocumented: true})
			} else {
				children[f.Name].expected = f.Type
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(children)) {
		t.Fields = append(t.Fields, r.field(children[name]))
	}
	t.SortFields()
	return t
}

// members returns the evidence for an object's fields.
func (r *reader) members(e *evidence) map[string]*evidence {
	children := e.children()
	if e.subcharts != nil {
		maps.Copy(children, e.subcharts)
		children["global"] = r.global
	}
	// Where items are written out whole, only examples show their keys. Items that are whole manifests can have any keys.
	byExample := e.elementOf == model.List && (e.handedOn() || !e.used()) && children["apiVersion"] == nil
	each := e.each()
	// A loop takes every key, so one that is commented out among the others is a value too.
	looped := e.subcharts == nil && e.facts().Has(usage.Ranged) && !e.placeholder()
	among := func(entry *comments.Entry) bool { return slices.Contains(e.entries, entry.Among) }
	for name, child := range children {
		if !child.exists() && !byExample && (!looped || !slices.ContainsFunc(child.entries, among)) {
			delete(children, name)
		} else if e.subcharts == nil && (!readByKey(each) || isLoopedEntry(child, each)) {
			child.uses = append(child.uses, ownKindsOnly(child, each)...)
		} else if e.subcharts != nil && child.subcharts == nil && child != r.global && isLoopedComponent(child, each) {
			child.uses = append(child.uses, each...)
		}
	}
	return children
}

// isLoopedEntry reports whether a loop that reads the keys of each entry is meant for this one. An entry that has
// none of those keys, and goes into a manifest under its own name, only stands beside those that are.
func isLoopedEntry(child *evidence, each []*usage.Value) bool {
	written := slices.ContainsFunc(child.uses, func(use *usage.Value) bool { return len(use.Sites) > 0 })
	return kindsOfNodes(child.defaults()...) == mapping && (keysInCommon(child, each) > 0 || !written && conventionalType(child.name) == "")
}

// isLoopedComponent reports whether a loop over all of a chart's values is meant for this one. Such a loop picks its
// components by a key such as "enabled", which other values have too, so it takes several keys in common.
func isLoopedComponent(child *evidence, each []*usage.Value) bool {
	const several = 4
	return len(each) > 0 && keysInCommon(child, each) >= several
}

// keysInCommon counts the keys of an entry's default that loops read.
func keysInCommon(child *evidence, each []*usage.Value) (common int) {
	for name, key := range child.children() {
		if len(key.defaults()) > 0 && slices.ContainsFunc(each, func(use *usage.Value) bool { return use.Fields[name] != nil }) {
			common++
		}
	}
	return common
}

// ownKindsOnly returns what a loop does with every entry, for one entry. That the loop has a branch for lists does
// not make a list of a switch, nor does one for maps make a map of a number.
func ownKindsOnly(child *evidence, each []*usage.Value) []*usage.Value {
	foreign := map[kindSet]kindSet{boolean: structured, integer: mapping, number: mapping}[kindsOfNodes(child.defaults()...)]
	if foreign == 0 {
		return each
	}
	narrowed := make([]*usage.Value, len(each))
	for i, use := range each {
		narrowed[i] = new(*use)
		narrowed[i].Checked = slices.DeleteFunc(slices.Clone(use.Checked), func(kind model.Kind) bool { return setOf(kind)&foreign != 0 })
	}
	return narrowed
}

// isExact reports whether an object's known keys are all that the chart takes: its schema says so, or templates
// read them one by one.
func isExact(e *evidence) bool {
	if slices.ContainsFunc(e.schemas, func(schema *model.Field) bool { return schema.Type.Exact }) {
		return true
	}
	return readByKey(e.uses) && !e.handedOn() && !e.facts().Has(usage.Ranged) && e.name != "global"
}

// isOpen reports whether an object may take keys beside those that are known.
func isOpen(e *evidence) bool {
	if slices.ContainsFunc(e.schemas, func(schema *model.Field) bool { return schema.Type.Open }) {
		return true
	}
	empty := slices.ContainsFunc(e.defaults(), func(node *yaml.Node) bool { return node.Kind == yaml.MappingNode && len(node.Content) == 0 })
	return empty || e.handedOn() || e.facts().Has(usage.Ranged) || !e.used() || e.name == "global"
}
