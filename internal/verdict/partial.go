package verdict

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// Unknown is the text that stands for a value which is not known yet.
const Unknown = "\x00unknown"

// CheckPartly is [Kind.Check] for an object that may hold [Unknown]. It reports only what no such value could mend.
// isPatch says that any field which the object lacks may be there too.
func (k *Kind) CheckPartly(ctx context.Context, object []byte, isPatch bool) (Verdict, error) {
	return k.judge(ctx, object, func(content fields) gaps { return gapsIn(content, nil, isPatch) })
}

// gaps are the paths of what is not known.
type gaps [][]string

// others stands in a gap for the keys that an object lacks.
const others = "\x00others"

func gapsIn(value any, path []string, isPatch bool) (found gaps) {
	switch value := value.(type) {
	case string:
		if value == Unknown {
			return gaps{slices.Clone(path)}
		}
	case []any:
		for i, item := range value {
			found = append(found, gapsIn(item, append(path, strconv.Itoa(i)), isPatch)...)
		}
	case fields:
		for key, entry := range value {
			found = append(found, gapsIn(entry, append(path, key), isPatch)...)
		}
		if isPatch {
			found = append(found, slices.Concat(path, []string{others}))
		}
	}
	return found
}

func within(inner, outer []string) bool {
	return len(inner) >= len(outer) && slices.Equal(inner[:len(outer)], outer)
}

// touch reports whether a path leads to a gap, or into one.
func (g gaps) touch(path []string) bool {
	return slices.ContainsFunc(g, func(gap []string) bool { return within(gap, path) || within(path, gap) })
}

// certain drops the errors, and the report's problems, that a gap may have caused.
func (g gaps) certain(r *report, errs field.ErrorList) field.ErrorList {
	if len(g) == 0 {
		return errs
	}
	r.problems = slices.DeleteFunc(r.problems, func(p Problem) bool { return p.Message != unknownField && g.touch(p.Path) })
	// Where a value fits none of several schemas, the server adds the errors of the nearest one.
	var undecided [][]string
	for _, err := range errs {
		if p, isVague := r.problem(err); isVague && g.touch(p.Path) {
			undecided = append(undecided, p.Path)
		}
	}
	return slices.DeleteFunc(errs, func(err *field.Error) bool {
		p, _ := r.problem(err)
		if err.Type == field.ErrorTypeRequired && len(p.Path) > 0 && g.touch(slices.Concat(p.Path[:len(p.Path)-1], []string{others})) {
			return true
		}
		return g.touch(p.Path) || slices.ContainsFunc(undecided, func(outer []string) bool { return within(p.Path, outer) })
	})
}

// fromRule is the origin of the errors of CEL rules.
const fromRule = "rule"

// checkRules runs the CEL rules of each part of a value that has no gap.
func (g gaps) checkRules(ctx context.Context, rules *cel.Validator, s *schema.Structural, value any, path []string, at *field.Path) (errs field.ErrorList) {
	if rules == nil || s == nil {
		return nil
	} else if !g.touch(path) {
		errs, _ = rules.Validate(ctx, at, s, value, nil, celconfig.RuntimeCELCostBudget)
		for _, err := range errs {
			err.Origin = fromRule
		}
		return errs
	}
	items, _ := value.([]any)
	for i, item := range items {
		errs = append(errs, g.checkRules(ctx, rules.Items, s.Items, item, append(path, strconv.Itoa(i)), at.Index(i))...)
	}
	entries, _ := value.(fields)
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		inner := rules.AdditionalProperties
		if own, declared := rules.Properties[key]; declared {
			inner = &own
		}
		errs = append(errs, g.checkRules(ctx, inner, schemaAt(s, []string{key}), entries[key], append(path, key), at.Child(key))...)
	}
	return errs
}
