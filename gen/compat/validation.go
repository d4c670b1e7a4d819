package compat

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// changes collects how the set of valid values has shrunk and grown.
type changes struct{ tighter, looser []string }

func (ch *changes) note(tighter bool, format string, args ...any) {
	if tighter {
		ch.tighter = append(ch.tighter, fmt.Sprintf(format, args...))
	} else {
		ch.looser = append(ch.looser, fmt.Sprintf(format, args...))
	}
}

// validation compares what two types of one kind allow, leaving aside their elements and fields.
func (c *comparison) validation(p cursor, before, after *typeAPI) {
	if p.readOnly {
		return
	}
	if before.Kind == after.Kind && !slices.Equal(before.Accepts, after.Accepts) {
		rule := ValidationRelaxed
		if narrows(before.Accepts, after.Accepts) {
			rule = TypeChanged
		}
		c.at(p, rule, "was %s, is now %s", spell(before), spell(after))
	}
	var ch changes
	// To Helm, null removes a value, whatever its type.
	if before.Nullable != after.Nullable && !p.inValues {
		ch.note(before.Nullable, "null is %s allowed", map[bool]string{true: "no longer", false: "now"}[before.Nullable])
	}
	old, now := cmp.Or(before.Rules, &rulesAPI{}), cmp.Or(after.Rules, &rulesAPI{})
	measure := map[model.Kind]string{model.String: " length", model.List: " length", model.Map: " size", model.Object: " size"}[after.Kind]
	ch.bound("minimum"+measure, 1, bound{old.Min, old.ExclusiveMin}, bound{now.Min, now.ExclusiveMin})
	ch.bound("maximum"+measure, -1, bound{old.Max, old.ExclusiveMax}, bound{now.Max, now.ExclusiveMax})
	// Whether one pattern or rule implies another cannot be told, so any new one counts as tighter.
	ch.keyword("pattern", old.Pattern, now.Pattern)
	ch.keyword("format", limitingFormat(old.Format), limitingFormat(now.Format))
	if fresh := without(celRules(now), celRules(old)); len(fresh) > 0 {
		ch.note(true, "must pass %s", codes(fresh))
	} else if gone := without(celRules(old), celRules(now)); len(gone) > 0 {
		ch.note(false, "need not pass %s", codes(gone))
	}
	if len(ch.tighter) > 0 {
		c.at(p, ValidationTightened, "%s", strings.Join(ch.tighter, "; "))
	}
	if len(ch.looser) > 0 {
		c.at(p, ValidationRelaxed, "%s", strings.Join(ch.looser, "; "))
	}
}

// narrows reports whether a union has lost a kind. The empty union takes all.
func narrows(before, after []model.Kind) bool {
	if slices.Contains(after, model.Number) {
		after = append(slices.Clone(after), model.Int)
	}
	return len(after) > 0 && (len(before) == 0 || len(without(before, after)) > 0)
}

type bound struct {
	limit     *float64
	exclusive bool
}

func (b bound) String() string {
	switch {
	case b.limit == nil:
		return "none"
	case b.exclusive:
		return strconv.FormatFloat(*b.limit, 'f', -1, 64) + " (exclusive)"
	}
	return strconv.FormatFloat(*b.limit, 'f', -1, 64)
}

// bound compares two bounds. A direction of 1 means that a greater one is tighter.
func (ch *changes) bound(name string, direction int, before, after bound) {
	if before.String() == after.String() {
		return
	}
	tighter := before.limit == nil
	if before.limit != nil && after.limit != nil {
		order := direction * cmp.Compare(*after.limit, *before.limit)
		tighter = order > 0 || order == 0 && after.exclusive
	}
	// No length is below 0.
	if tighter && name != "minimum" && direction > 0 && *after.limit <= 0 {
		return
	}
	ch.note(tighter, "the %s was %s, is now %s", name, before, after)
}

func (ch *changes) keyword(name, before, after string) {
	switch {
	case before == after:
	case after == "":
		ch.note(false, "need not have the %s %s", name, code(before))
	default:
		ch.note(true, "must have the %s %s", name, code(after))
	}
}

// limitingFormat drops the formats that every value of their type has.
func limitingFormat(format string) string {
	if slices.Contains([]string{"int64", "double", "password"}, format) {
		return ""
	}
	return format
}

// celRules returns the rules in one spacing, since tools lay them out differently.
func celRules(rules *rulesAPI) []string {
	spaced := make([]string, len(rules.CEL))
	for i, rule := range rules.CEL {
		spaced[i] = strings.Join(strings.Fields(rule), " ")
	}
	return spaced
}
