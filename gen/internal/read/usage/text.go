package usage

import (
	"maps"
	"slices"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// text is a template's output, with holes where values go. The nil text is empty.
type text struct {
	literal string
	hole    *hole
	// parts follow one another, with indent added after each line break.
	parts  []*text
	indent int
	// choices are the outputs of branches, of which one is written.
	choices []*text
	// when must be true for any of this to be written. It is nil if nothing is known of that.
	when *test
}

// hole is output that is not constant. It has no value where its origin is not known.
type hole struct {
	value, keyOf *Value
	form         Form
}

var opaque = &text{hole: &hole{}}

func (x *text) isLiteral() bool { return x.hole == nil && x.parts == nil && x.choices == nil }

func (x *text) symbol() symbol {
	if x == nil {
		return constant("")
	}
	return symbol{{text: x}}
}

// spellings returns all that x may be, or nothing if it has a hole or too many branches.
func (x *text) spellings(nesting int) []string {
	const most = 4
	if x.hole != nil || nesting > 2 || len(x.parts)+len(x.choices) > 2*most {
		return nil
	}
	all := []string{x.literal}
	if x.choices != nil {
		all = nil
	}
	for _, piece := range slices.Concat(x.parts, x.choices) {
		endings := piece.spellings(nesting + 1)
		if endings == nil || len(all)*len(endings) > most {
			return nil
		}
		if x.choices != nil {
			all = append(all, endings...)
			continue
		}
		var longer []string
		for _, start := range all {
			for _, ending := range endings {
				longer = append(longer, start+ending)
			}
		}
		all = longer
	}
	return all
}

func sequence(parts ...*text) *text {
	if parts = compact(parts); len(parts) > 1 {
		return &text{parts: parts}
	}
	return only(parts)
}

func choice(choices ...*text) *text {
	if choices = compact(choices); len(choices) > 1 {
		return &text{choices: choices}
	}
	return only(choices)
}

func compact(texts []*text) []*text {
	return slices.DeleteFunc(texts, func(x *text) bool { return x == nil || x.isLiteral() && x.literal == "" })
}

func only(texts []*text) *text {
	if len(texts) == 0 {
		return nil
	}
	return texts[0]
}

// onNewLine is Sprig's nindent.
func onNewLine(indent int, x *text) *text {
	return &text{indent: indent, parts: []*text{{literal: "\n"}, x}}
}

// print returns the output of writing s as text.
func (t *tracer) print(s symbol, form Form) *text {
	s.mark(Printed)
	var choices []*text
	for _, term := range s {
		switch {
		case term.text != nil && form == Quoted:
			choices = append(choices, sequence(&text{literal: `"`}, term.text, &text{literal: `"`}))
		case term.text != nil:
			choices = append(choices, term.text)
		case term.kind != model.Any:
			choices = append(choices, &text{literal: term.literal})
		default:
			choices = append(choices, &text{hole: &hole{value: term.value, keyOf: term.keyOf, form: form}})
		}
	}
	if len(s) == 0 {
		return opaque
	}
	return choice(choices...)
}

// maxNesting bounds the maps and lists that are followed into one another.
const maxNesting = 8

// serialize returns the output of writing s as YAML.
func (t *tracer) serialize(s symbol, nesting int) *text {
	if len(s) == 0 || nesting > maxNesting || t.exhausted() {
		return opaque
	}
	var choices []*text
	for _, term := range s.flat() {
		switch {
		case term.value != nil:
			term.value.Facts |= Passed
			choices = append(choices, &text{hole: &hole{value: term.value, form: Structured}})
		case term.list != nil:
			for _, item := range term.list.items {
				choices = append(choices, &text{indent: 2, parts: []*text{{literal: "- "}, t.serialize(item, nesting+1)}})
			}
		case term.dict != nil && term.dict.writing:
			// After `$m = dict "key" $m`, which may stand in a branch, the map seems to hold itself.
			choices = append(choices, opaque)
		case term.dict != nil && term.dict.entries["Files"] == nil: // not the context, which holds all values
			term.dict.writing = true
			for _, key := range slices.Sorted(maps.Keys(term.dict.entries)) {
				entry := t.serialize(term.dict.entries[key], nesting+1)
				choices = append(choices, sequence(&text{literal: key + ":"}, onNewLine(2, entry)))
			}
			choices = append(choices, sequence(opaque, &text{literal: ":"}, onNewLine(2, t.serialize(term.dict.rest, nesting+1))))
			term.dict.writing = false
		default:
			choices = append(choices, t.print(symbol{term}, Plain))
		}
	}
	return choice(choices...)
}

// deserialize undoes serialize. Other text stays text, so that it keeps its holes when it is written again.
func deserialize(s symbol) symbol {
	var result symbol
	for _, t := range s {
		if t.text != nil && t.text.hole != nil && t.text.hole.form == Structured {
			result = append(result, term{value: t.text.hole.value})
		} else if t.text != nil {
			result = append(result, t)
		}
	}
	return result
}
