package values

import (
	"cmp"

	"github.com/crd2sdk/crd2sdk/gen/internal/read/usage"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// signals is the evidence for a value's kind, source by source.
type signals struct {
	name                                           string
	facts                                          usage.Facts
	schema, defaults, annotated, examples, checked kindSet
	// written is what the fields that the value is written under take, and guessed what a field of its name would.
	written, guessed kindSet
	// similar comes from the constants and values that it is compared with or falls back to.
	literals, peers kindSet
	// shape is what loops and lookups show it to be.
	shape kindSet
}

func signalsOf(e *evidence, p destination) signals {
	s := signals{
		name: e.name, facts: e.facts(), written: p.kinds, guessed: kindsOfType(p.guess), annotated: setOf(e.annotated...),
		defaults: kindsOfNodes(e.defaults()...), examples: kindsOfNodes(e.examples()...),
	}
	for _, schema := range e.schemas {
		s.schema |= kindsOfType(schema.Type)
	}
	for _, entry := range e.entries {
		s.annotated |= setOf(entry.Kinds...)
		if entry.Node == nil && len(entry.Fields) > 0 {
			s.examples |= mapping
		}
	}
	for _, use := range e.uses {
		s.checked |= setOf(use.Checked...)
		s.literals |= setOf(use.Literals...)
	}
	s.peers = kindsOfNodes((&evidence{entries: e.similar}).defaults()...)
	if s.facts.Has(usage.AsMap) || readByKey(e.uses) {
		s.shape = mapping
	} else if s.facts.Has(usage.AsList) {
		s.shape = list
	}
	return s
}

// decideKinds decides which kinds of value a chart takes at a path.
func decideKinds(e *evidence, p destination) kindSet {
	s := signalsOf(e, p)
	switch {
	case s.schema == number && s.counts():
		return integer
	case s.defaults&structured != 0 && s.schema == s.defaults|text && s.rendered():
		return s.defaults
	case s.schema != 0:
		return s.schema | s.defaults // Helm enforces the schema
	case s.defaults == 0:
		return s.widenScalar(s.withoutDefault(e), e)
	case s.defaults&structured != 0:
		return s.widenStructured(e)
	}
	return s.widenScalar(s.defaults, e)
}

// rendered reports whether the value is passed to tpl. A chart that takes either a list or such a string loses
// nothing if it is typed as the list alone, and likewise for a map.
func (s signals) rendered() bool { return s.facts.Has(usage.Text) }

// counts reports whether the value is a count, and so a whole number. Many schemas are generated, and call every number "number".
func (s signals) counts() bool {
	if (s.defaults|s.examples)&number != 0 || s.facts.Has(usage.Fractional) {
		return false
	}
	return s.written&integer != 0 || isCount(s.name)
}

// withoutDefault returns the kinds of a value that has no default, going by the strongest of the other signals.
func (s signals) withoutDefault(e *evidence) kindSet {
	opaque := e.handedOn()
	if kinds := cmp.Or(s.annotated, s.written); kinds != 0 {
		return kinds
	}
	// After `if kindIs "string" .x`, the else branch takes other kinds, and does not say which.
	if s.checked != 0 && s.guessed == 0 && (s.checked|s.shape)&structured != 0 && !s.facts.Has(usage.Text) {
		if s.facts.Has(usage.Passed) {
			return anything
		} else if s.facts.Has(usage.Printed) {
			return s.shape | s.checked | scalarsOf(e)
		}
	}
	if s.shape != 0 {
		return s.shape
	}
	if s.facts.Has(usage.Ranged) {
		either := structured
		if s.checked&structured != 0 && s.facts.Has(usage.Printed) {
			either |= scalarsOf(e) // The loop stands in one branch, and another prints the value.
		}
		return cmp.Or((s.examples|s.peers)&structured, s.guessed&structured, either)
	}
	switch {
	case s.checked != 0 && opaque && s.guessed&structured == 0:
		return cmp.Or(kindsOfName(e), anything)
	case s.checked == 0 && s.facts.Has(usage.Text):
		return text | s.examples&^structured
	case s.facts.Has(usage.Fractional):
		return number
	case s.facts.Has(usage.Numeric):
		return integer | s.examples&^structured
	}
	printed := s.facts.Has(usage.Printed) && !opaque
	for _, kinds := range []kindSet{s.examples, s.peers, s.literals, s.guessed, kindsOfName(e)} {
		if printed {
			kinds &^= structured
		}
		if kinds != 0 {
			return kinds
		}
	}
	switch {
	case s.checked == boolean && !printed:
		return boolean
	case printed:
		return scalarsOf(e)
	case s.facts&^usage.Mentioned == usage.Tested && !opaque && e.elementOf == model.Any:
		return boolean // only its truth matters
	}
	return anything
}

// scalarsOf returns the kinds of a value that is known only to be printed.
func scalarsOf(e *evidence) kindSet {
	switch {
	case e.elementOf == model.List, e.elementOf == model.Any && endsIn(e.name, printedTexts):
		return text
	case e.elementOf == model.Any && endsIn(e.name, "limit, threshold, size, priority, level, id, days, "+durations):
		return intOrString
	}
	return scalars
}

// widenStructured allows for charts whose empty default is of another kind than the value, such as `tolerations: {}`.
func (s signals) widenStructured(e *evidence) kindSet {
	kinds := s.defaults | s.checked&structured
	if s.facts.Has(usage.Printed) && !s.rendered() {
		kinds |= s.checked // as where one path stands for a list of one
	}
	if !e.placeholder() {
		return kinds
	}
	kinds |= s.written&structured | s.annotated&structured
	if s.written == 0 {
		kinds |= s.shape | s.examples&structured
	}
	if s.checked == 0 && s.facts.Has(usage.Text) && !s.facts.Has(usage.Passed|usage.Ranged) && s.shape == 0 {
		kinds |= text
	}
	return kinds
}

// widenScalar adds the other kinds that a chart is seen to take beside the given ones.
func (s signals) widenScalar(kinds kindSet, e *evidence) kindSet {
	if kinds&structured != 0 && s.rendered() {
		return kinds
	}
	kinds |= s.checked
	if s.checked&structured != 0 && s.facts.Has(usage.Printed) && kinds&scalars == 0 {
		kinds |= scalarsOf(e)
	}
	if kinds&structured != 0 {
		return kinds
	}
	kinds |= s.annotated
	if e.placeholder() {
		kinds |= s.written | s.examples&^structured
		if s.defaults != 0 && s.written == 0 {
			kinds |= s.behindEmptyString(e)
		}
	}
	if kinds == boolean && (s.literals&text != 0 || s.written == text) || kinds == integer && s.examples&text != 0 {
		kinds |= text
	}
	if kinds&(integer|number) != 0 && s.written != integer {
		kinds |= s.besideNumber(e)
	}
	// A loop quotes each entry, and the chart's own examples rely on that.
	if kinds == text && e.shown&(boolean|integer|number) != 0 && !s.facts.Has(usage.Text) && e.onlyQuoted() {
		kinds = scalars
	}
	if kinds == text && s.written == intOrString && e.elementOf == model.Any {
		kinds |= integer
	}
	return kinds
}

// behindEmptyString returns the other kinds that a value takes if its default, "", only stands for "not set".
func (s signals) behindEmptyString(e *evidence) kindSet {
	switch {
	case s.facts.Has(usage.Ranged) && !s.facts.Has(usage.AsList) || s.shape == mapping:
		return cmp.Or(s.shape, structured)
	case s.facts.Has(usage.Passed) && s.checked != 0 && kindsOfName(e) != text:
		return anything
	case s.facts.Has(usage.Numeric):
		return integer
	case s.facts.Has(usage.Text):
		return 0
	}
	return s.shape | (s.literals|s.peers|kindsOfName(e))&(integer|number|boolean)
}

// besideNumber returns what else a value takes that is seen to take a number.
func (s signals) besideNumber(e *evidence) kindSet {
	switch {
	case s.written == intOrString:
		return text
	case s.facts.Has(usage.Fractional) || isFraction(s.name):
		return number
	case s.facts.Has(usage.Numeric):
		return 0
	case s.facts.Has(usage.Printed) && s.written == 0 && !isQuantity(s.name) && mayBeLarge(s.name, e.defaults()):
		return text | (s.examples|s.literals)&number
	case isQuantity(s.name):
		return text | number
	case takesUnit(s.name, e.defaults()):
		return text
	}
	return (s.examples | s.literals) & (text | number)
}
