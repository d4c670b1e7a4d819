package usage

import (
	"reflect"
	"slices"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// test is a condition of a template, as far as it is made of plain values. The nil test is one that is not understood.
type test struct {
	// One of these is set: a value that is on, a template's output that is not empty, or an operator.
	value    *Value
	output   *text
	operator string
	operands []*test
}

func not(t *test) *test {
	if t == nil {
		return nil
	}
	return &test{operator: "not", operands: []*test{t}}
}

// truthOfKey returns the test for a key of parent, if that is one chart value and can be nothing else.
func truthOfKey(parent, found symbol) *test {
	if len(parent) != 1 || parent[0].value == nil || len(found) != 1 || found[0].value == nil {
		return nil
	}
	return &test{value: found[0].value}
}

func truthOfCall(function string, args []result, returned symbol) *test {
	switch {
	case len(args) == 0:
	case function == "and", function == "or":
		combined := &test{operator: function}
		for _, arg := range args {
			combined.operands = append(combined.operands, arg.truth)
		}
		return combined
	case function == "not", function == "empty":
		return not(args[0].truth)
	case function == "index", function == "get":
		return truthOfKey(args[0].symbol, returned)
	case function == "include" && len(args[0].symbol) == 1 && len(returned) == 1 && returned[0].text != nil:
		return &test{output: returned[0].text}
	}
	return nil
}

// onlyIf returns x as the body of a branch.
func (x *text) onlyIf(condition *test) *text {
	if x == nil || condition == nil {
		return x
	}
	body := *x
	if body.when = condition; x.when != nil {
		body.when = &test{operator: "and", operands: []*test{condition, x.when}}
	}
	return &body
}

// maxConditions bounds the conditions that are kept of one test, and the switches in each. To drop one is safe.
const maxConditions = 16

// solver turns tests into conditions that must all hold. They are necessary, but need not be enough.
// Tests and texts share their parts, so it remembers each answer.
type solver struct {
	// isSwitch says whether a user's setting alone decides whether a value is on.
	isSwitch func(model.ValuePath) bool
	answers  map[question][]model.Condition
	// nonEmpty finds the output that makes an include true.
	nonEmpty *search
}

type question struct {
	test *test
	want bool
}

func newSolver(isSwitch func(model.ValuePath) bool) *solver {
	s := &solver{isSwitch: isSwitch, answers: map[question][]model.Condition{}}
	s.nonEmpty = s.search(func(x *text) bool { return x.hole != nil || x.literal != "" })
	return s
}

// needs returns what must hold for t to have the wanted outcome.
func (s *solver) needs(t *test, want bool) (all []model.Condition) {
	if t == nil {
		return nil
	}
	if answer, known := s.answers[question{t, want}]; known {
		return answer
	}
	switch {
	case t.value != nil:
		if path := t.value.path(); path != nil && s.isSwitch(path) {
			all = []model.Condition{{{Path: path, Negated: !want}}}
		}
	case t.output != nil:
		if want {
			all = s.nonEmpty.in(t.output).when
		}
	case t.operator == "not":
		all = s.needs(t.operands[0], !want)
	case (t.operator == "and") == want:
		for _, operand := range t.operands {
			all = both(all, s.needs(operand, want))
		}
	default:
		all = s.needs(t.operands[0], want)
		for _, operand := range t.operands[1:] {
			all = either(all, s.needs(operand, want))
		}
	}
	s.answers[question{t, want}] = all
	return all
}

// both returns the conditions for a and b together.
func both(a, b []model.Condition) []model.Condition {
	all := slices.Clone(a)
	for _, condition := range b {
		if len(all) < maxConditions && len(condition) <= maxConditions && !hasCondition(all, condition) {
			all = append(all, condition)
		}
	}
	return all
}

// either returns the conditions for a or b: each of a's, widened by each of b's.
func either(a, b []model.Condition) (all []model.Condition) {
	for _, left := range a {
		for _, right := range b {
			all = both(all, []model.Condition{slices.Concat(left, right)})
		}
	}
	return all
}

func hasCondition(all []model.Condition, condition model.Condition) bool {
	return slices.ContainsFunc(all, func(other model.Condition) bool { return reflect.DeepEqual(other, condition) })
}

// search looks for the pieces of a template's output that match.
type search struct {
	solver  *solver
	matches func(*text) bool
	answers map[*text]finding
}

// finding says whether any piece matches, and what must hold for one that does to be written.
type finding struct {
	found bool
	when  []model.Condition
}

func (s *solver) search(matches func(*text) bool) *search {
	return &search{solver: s, matches: matches, answers: map[*text]finding{}}
}

func (s *search) in(x *text) finding {
	answer, known := s.answers[x]
	if known || x == nil {
		return answer
	}
	answer.found = s.matches(x)
	for _, piece := range slices.Concat(x.parts, x.choices) {
		if inner := s.in(piece); inner.found && !answer.found {
			answer = inner
		} else if inner.found {
			answer.when = slices.DeleteFunc(slices.Clone(answer.when), func(c model.Condition) bool { return !hasCondition(inner.when, c) })
		}
	}
	if answer.found {
		answer.when = both(s.solver.needs(x.when, true), answer.when)
	}
	s.answers[x] = answer
	return answer
}
