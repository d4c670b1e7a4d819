package values

import (
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/gen/internal/read/usage"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/values/comments"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// evidence is all that is known of the value at one path.
type evidence struct {
	// name is the value's key. An element, which is an item of a list or an entry of a map, has the key of its list or map.
	name string
	// parent is the key above it.
	parent  string
	schemas []*model.Field
	entries []*comments.Entry
	uses    []*usage.Value
	// similar holds the defaults of the values that this one falls back to or is merged with.
	similar []*comments.Entry
	// annotated holds the kinds that the parent's comment gives to its items.
	annotated []model.Kind
	// shown holds the kinds of a map's commented-out entries.
	shown kindSet
	// expected is the Kubernetes type of the field that the parent is written into. It is shared: never change it.
	expected *model.Type
	// elementOf is List or Map for an element.
	elementOf model.Kind
	// sample marks an element and all below it. There, values.yaml gives examples and not defaults.
	sample bool
	// passed means that a parent is written out whole, as by toYaml, so this value counts though no template names it.
	passed bool
	// subcharts is set at the top of a chart's values.
	subcharts map[string]*evidence
}

// children returns the evidence for every key that any source mentions, even if only in a comment.
func (e *evidence) children() map[string]*evidence {
	children := map[string]*evidence{}
	passed := e.handedOn()
	child := func(name string) *evidence {
		if children[name] == nil {
			children[name] = &evidence{name: name, parent: e.name, sample: e.sample, passed: passed}
		}
		return children[name]
	}
	for _, entry := range e.entries {
		for _, field := range entry.Fields {
			child(field.Name).entries = append(child(field.Name).entries, field)
		}
	}
	for _, schema := range e.schemas {
		for _, field := range schema.Type.Fields {
			child(field.Name).schemas = append(child(field.Name).schemas, field)
		}
	}
	for _, use := range e.uses {
		for name, field := range use.Fields {
			child(name).uses = append(child(name).uses, field)
		}
	}
	for _, entry := range e.similar {
		for _, field := range entry.Fields {
			if known := children[field.Name]; known != nil {
				known.similar = append(known.similar, field)
			}
		}
	}
	return children
}

// element returns the evidence for the items of a list or the entries of a map.
func (e *evidence) element(of model.Kind, expected *model.Type) *evidence {
	elem := &evidence{name: e.name, elementOf: of, sample: true, passed: e.handedOn(), uses: e.each()}
	if expected != nil && expected.Kind == of {
		elem.expected = expected.Elem
	}
	for _, schema := range e.schemas {
		if schema.Type.Elem != nil {
			elem.schemas = append(elem.schemas, &model.Field{Type: schema.Type.Elem})
		}
	}
	if of == model.List {
		for _, entry := range e.entries {
			elem.entries = append(elem.entries, entry.Items...)
			elem.annotated = append(elem.annotated, entry.ItemKinds...)
		}
		for _, entry := range e.similar {
			elem.similar = append(elem.similar, entry.Items...)
		}
		return elem
	}
	children := e.children()
	for _, name := range slices.Sorted(maps.Keys(children)) {
		child := children[name]
		elem.schemas = append(elem.schemas, child.schemas...)
		elem.uses = append(elem.uses, child.uses...)
		if len(child.defaults()) > 0 {
			elem.entries = append(elem.entries, child.entries...)
		}
		elem.shown |= kindsOfNodes(child.examples()...)
	}
	return elem
}

// each returns what loops do with the elements.
func (e *evidence) each() []*usage.Value {
	var found []*usage.Value
	for _, use := range e.uses {
		if use.Each != nil {
			found = append(found, use.Each)
		}
	}
	return found
}

func (e *evidence) facts() usage.Facts {
	var facts usage.Facts
	for _, use := range e.uses {
		facts |= use.Facts
	}
	return facts
}

func (e *evidence) handedOn() bool {
	return e.subcharts == nil && (e.passed || e.facts().Has(usage.Passed))
}

// onlyQuoted reports whether the value is written into manifests, and always as a string.
func (e *evidence) onlyQuoted() bool {
	var sites []usage.Site
	for _, use := range e.uses {
		sites = append(sites, use.Sites...)
	}
	return len(sites) > 0 && !e.handedOn() && !slices.ContainsFunc(sites, func(site usage.Site) bool { return site.Form != usage.Quoted })
}

func (e *evidence) used() bool { return slices.ContainsFunc(e.uses, (*usage.Value).Used) }

// readByKey reports whether templates name any key of the value.
func readByKey(uses []*usage.Value) bool {
	for _, use := range uses {
		for _, field := range use.Fields {
			if field.Used() {
				return true
			}
		}
	}
	return false
}

// exists reports whether the chart takes this value. A key in a comment is not enough.
func (e *evidence) exists() bool {
	return len(e.schemas) > 0 || e.used() || slices.ContainsFunc(e.entries, func(entry *comments.Entry) bool {
		return !entry.Example || entry.Declared
	})
}

// defaults returns the default values, the strongest first. An element has many.
func (e *evidence) defaults() []*yaml.Node { return e.nodes(false) }

func (e *evidence) examples() []*yaml.Node { return e.nodes(true) }

func (e *evidence) nodes(example bool) []*yaml.Node {
	var nodes []*yaml.Node
	for _, entry := range e.entries {
		if entry.Example == example && entry.Node != nil {
			nodes = append(nodes, entry.Node)
		}
	}
	return nodes
}

// placeholder reports whether the defaults only stand for "not set", as {} often does for a list.
func (e *evidence) placeholder() bool {
	return !slices.ContainsFunc(e.defaults(), func(node *yaml.Node) bool {
		return !yamldoc.IsNull(node) && (len(node.Content) > 0 || node.Value != "")
	})
}

// kindSet is a set of kinds, in which Map also stands for Object. With Any in it, it holds every value.
type kindSet uint16

const (
	anything    = kindSet(1) << model.Any
	text        = kindSet(1) << model.String
	integer     = kindSet(1) << model.Int
	number      = kindSet(1) << model.Number
	boolean     = kindSet(1) << model.Bool
	list        = kindSet(1) << model.List
	mapping     = kindSet(1) << model.Map
	intOrString = text | integer
	scalars     = text | number | boolean
	structured  = list | mapping
)

func setOf(kinds ...model.Kind) kindSet {
	var set kindSet
	for _, kind := range kinds {
		if kind == model.Object {
			kind = model.Map
		}
		set |= 1 << kind
	}
	return set
}

// kinds returns the members in ascending order. A Number takes whole numbers too.
func (s kindSet) kinds() []model.Kind {
	if s&number != 0 {
		s &^= integer
	}
	var kinds []model.Kind
	for kind := model.String; kind <= model.Map && s&anything == 0; kind++ {
		if s&(1<<kind) != 0 {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// kindsOfType returns the kinds that a type takes. The set is empty if the type is missing or takes anything.
func kindsOfType(t *model.Type) kindSet {
	switch {
	case t == nil:
		return 0
	case t.Kind == model.Any:
		return setOf(t.Accepts...)
	}
	return setOf(t.Kind)
}

func kindsOfNodes(nodes ...*yaml.Node) kindSet {
	var set kindSet
	for _, node := range nodes {
		switch node.Kind {
		case yaml.MappingNode:
			set |= mapping
		case yaml.SequenceNode:
			set |= list
		default:
			set |= scalarTags[yamldoc.Tag(node)]
		}
	}
	return set
}

var scalarTags = map[string]kindSet{"!!str": text, "!!int": integer, "!!float": number, "!!bool": boolean}
