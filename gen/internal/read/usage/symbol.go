package usage

import (
	"maps"
	"slices"

	"github.com/crd2sdk/crd2sdk/gen/internal/read/subcharts"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// symbol is the result of an expression: everything that it may be. The empty symbol is unknown.
type symbol []term

// term is one thing that an expression may be. One of its groups of fields is set.
type term struct {
	value  *Value // a chart value
	keyOf  *Value // a key or index of a chart value
	kindOf *Value // the name of a chart value's kind
	dict   *dict
	list   *list
	text   *text
	files  *subcharts.Node // .Files
	file   *source         // the content of one of them
	// globbed is the result of .Files.Glob, or a key of it.
	globbed bool

	kind    model.Kind // of a constant
	literal string
}

type dict struct {
	entries map[string]symbol
	// rest holds what was set under keys that are not constant.
	rest symbol
	// merged holds the maps that were merged into this one.
	merged symbol
	// changes counts the calls of set and merge that added something, after which a template may give another result for this map.
	changes int
	// writing is set while the map is being serialized.
	writing bool
}

// grow returns a part of d with more terms. Library charts set the same keys before each include, which is no change.
func (d *dict) grow(part, more symbol) symbol {
	grown := union(part, more)
	if len(grown) > len(part) {
		d.changes++
	}
	return grown
}

type list struct{ items []symbol }

// maxTerms bounds the alternatives of a symbol, and the turns of a loop that are followed one by one.
const maxTerms = 48

func constant(s string) symbol { return symbol{{kind: model.String, literal: s}} }

func listOf(items ...symbol) symbol { return symbol{{list: &list{items}}} }

func dictOf(entries map[string]symbol) symbol { return symbol{{dict: &dict{entries: entries}}} }

func union(symbols ...symbol) symbol {
	var all symbol
	for _, s := range symbols {
		for _, t := range s {
			if len(all) < maxTerms {
				all = addOnce(all, t)
			}
		}
	}
	return all
}

// flat adds the maps that were merged into s.
func (s symbol) flat() symbol {
	all := s
	for _, t := range s {
		if t.dict != nil && len(t.dict.merged) > 0 {
			all = union(all, t.dict.merged)
		}
	}
	return all
}

// values returns the chart values that s may be.
func (s symbol) values() []*Value {
	var values []*Value
	for _, t := range s.flat() {
		if t.value != nil {
			values = append(values, t.value)
		}
	}
	return values
}

// strings returns the constant strings that s may be, or nothing if it may be anything else.
func (s symbol) strings() []string {
	var found []string
	for _, t := range s {
		switch {
		case t.kind == model.String:
			found = append(found, t.literal)
		case t.text != nil && t.text.isLiteral():
			found = append(found, t.text.literal)
		default:
			return nil
		}
	}
	return found
}

// spellings is [symbol.strings] that also follows the branches of a text, as in printf "%s.%s" $name $version.
func (s symbol) spellings() []string {
	if len(s) == 1 && s[0].text != nil {
		return s[0].text.spellings(0)
	}
	return s.strings()
}

func (s symbol) mark(facts Facts) {
	for _, t := range s.flat() {
		if t.value != nil {
			t.value.Facts |= facts
		}
		if t.keyOf != nil && facts.Has(Text) {
			t.keyOf.Facts |= AsMap
		}
	}
}

// maxValueDepth bounds the paths that templates can make up.
const maxValueDepth = 64

func (t *tracer) newValue(parent *Value, name string) *Value {
	t.steps += valueSteps
	v := &Value{parent: parent, name: name, offset: t.offset, depth: parent.depth + 1}
	if t.current != nil {
		v.source = t.current.template.source
	}
	return v
}

func (t *tracer) child(parent *Value, name string) *Value {
	if parent.Fields[name] == nil {
		if parent.Fields == nil {
			parent.Fields = map[string]*Value{}
		}
		parent.Fields[name] = t.newValue(parent, name)
	}
	return parent.Fields[name]
}

func (t *tracer) field(s symbol, name string) symbol {
	var found symbol
	for _, term := range s.flat() {
		switch {
		case term.value != nil && name == "AsMap": // a method of Helm's Values type
			found = union(found, symbol{term})
		case term.value != nil && name != "" && term.value.depth < maxValueDepth:
			found = union(found, symbol{{value: t.child(term.value, name)}})
		case term.dict != nil:
			found = union(found, term.dict.entries[name])
		}
	}
	return found
}

// turn is one pass of a loop.
type turn struct{ key, item symbol }

// turns returns the passes of a loop over s: one for each item that is known, and one for all those of chart values.
func (t *tracer) turns(s symbol) []turn {
	var turns []turn
	var general turn
	for _, term := range s.flat() {
		switch {
		case term.value != nil && term.value.depth < maxValueDepth:
			term.value.Facts |= Ranged
			if term.value.Each == nil {
				term.value.Each = t.newValue(term.value, "")
			}
			general = turn{union(general.key, symbol{{keyOf: term.value}}), union(general.item, symbol{{value: term.value.Each}})}
		case term.globbed:
			turns = append(turns, turn{key: symbol{term}})
		case term.list != nil:
			for _, item := range term.list.items {
				turns = append(turns, turn{item: item})
			}
		case term.dict != nil:
			for _, key := range slices.Sorted(maps.Keys(term.dict.entries)) {
				turns = append(turns, turn{constant(key), term.dict.entries[key]})
			}
			general.item = union(general.item, term.dict.rest)
		}
	}
	t.steps += len(turns)
	if len(general.item) > 0 || len(turns) == 0 {
		turns = append([]turn{general}, turns...)
	}
	return turns[:min(len(turns), maxTerms)]
}

// each returns any item of s.
func (t *tracer) each(s symbol) symbol {
	var items symbol
	for _, turn := range t.turns(s) {
		items = union(items, turn.item)
	}
	return items
}

// index returns the part of s that key selects.
func (t *tracer) index(s, key symbol) symbol {
	if names := key.strings(); len(names) > 0 {
		var found symbol
		for _, name := range names {
			found = union(found, t.field(s, name))
		}
		return found
	}
	key.mark(Mentioned)
	if len(key) != 1 || key[0].kind != model.Int {
		return t.each(s)
	}
	s.mark(AsList)
	var found symbol
	for _, term := range s {
		if term.list == nil {
			found = union(found, t.each(symbol{term}))
		} else if i, ok := position(key[0].literal, len(term.list.items)); ok {
			found = union(found, term.list.items[i])
		}
	}
	return found
}
