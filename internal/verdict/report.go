package verdict

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/crd2sdk/crd2sdk/gen/diag"
)

// outOfRange opens the error about a number that its type cannot hold, which ends in its path.
const outOfRange = "Checked value "

const unknownField = "unknown field"

// report turns the server's errors about one object into problems.
type report struct {
	object   fields
	schema   *schema.Structural
	problems []Problem
	// meant has the paths that misspelt keys stand for.
	meant [][]string
}

// unknown records the fields that the schema lacks.
func (r *report) unknown(paths []string) {
	for _, text := range paths {
		problem := Problem{Path: steps(r.object, text), Message: unknownField}
		if text == "" {
			problem.Path = []string{""} // The key itself is empty.
		}
		last := len(problem.Path) - 1
		var known []string
		if last > 0 && problem.Path[last-1] == "metadata" {
			known = slices.Sorted(maps.Keys(metadataFields()))
		}
		if parent := schemaAt(r.schema, problem.Path[:last]); parent != nil && len(parent.Properties) > 0 {
			known = slices.Sorted(maps.Keys(parent.Properties))
		}
		if last == 0 {
			known = append(known, "metadata")
		}
		if meant, found := diag.Nearest(problem.Path[last], known); found {
			problem.Suggestion, r.meant = meant, append(r.meant, append(slices.Clone(problem.Path[:last]), meant))
		}
		r.problems = append(r.problems, problem)
	}
}

// add records errors, less those that only follow from a problem that has been found.
func (r *report) add(errs field.ErrorList) {
	earlier := slices.Clone(r.meant)
	for _, problem := range r.problems {
		earlier = append(earlier, problem.Path)
	}
	var vague []Problem
	for _, err := range errs {
		problem, isVague := r.problem(err)
		follows := func(cause []string) bool {
			return len(problem.Path) >= len(cause) && slices.Equal(problem.Path[:len(cause)], cause)
		}
		switch {
		case err.Type == field.ErrorTypeRequired && slices.ContainsFunc(earlier, follows):
		case isVague:
			vague = append(vague, problem)
		case !slices.ContainsFunc(r.problems, func(p Problem) bool { return p.Message == problem.Message && slices.Equal(p.Path, problem.Path) }):
			r.problems = append(r.problems, problem)
		}
	}
	for _, problem := range vague {
		if !r.has(problem.Path) {
			r.problems = append(r.problems, problem)
		}
	}
}

func (r *report) has(path []string) bool {
	return slices.ContainsFunc(r.problems, func(p Problem) bool { return slices.Equal(p.Path, path) })
}

// problem words an error. It is vague if it only says that a value fits none of several schemas.
func (r *report) problem(err *field.Error) (p Problem, isVague bool) {
	path, detail := strings.TrimPrefix(strings.TrimPrefix(err.Field, "<nil>"), "."), err.Detail
	// An error about several schemas has its path in its text.
	if quoted, notQuoted := strconv.QuotedPrefix(detail); notQuoted == nil && path == "" && strings.HasPrefix(detail[len(quoted):], " must ") {
		path, _ = strconv.Unquote(quoted)
		detail, isVague = detail[len(quoted)+1:], true
	} else if before, inText, found := strings.Cut(detail, " in "); found && path == "" && strings.HasPrefix(before, outOfRange) {
		path, detail = inText, strings.TrimPrefix(before, outOfRange)
	}
	p = Problem{Path: steps(r.object, path), Message: cmp.Or(strings.TrimPrefix(strings.TrimPrefix(detail, path+" in body "), path+" "), err.Type.String())}
	p.MayQuote = err.Origin == fromRule
	value, isText := err.BadValue.(string)
	switch err.Type {
	case field.ErrorTypeRequired:
		p.Message = cmp.Or(detail, "required field is missing")
	case field.ErrorTypeDuplicate:
		p.Message = "repeats an earlier item, and the list's items must be unique"
	case field.ErrorTypeNotSupported:
		p.Message = strings.Replace(detail, "supported values:", "must be one of", 1)
		if s := schemaAt(r.schema, p.Path); isText && s != nil && s.ValueValidation != nil {
			var members []string
			for _, member := range s.ValueValidation.Enum {
				members = append(members, fmt.Sprint(member.Object))
			}
			p.Suggestion, _ = diag.Nearest(value, members)
		}
	case field.ErrorTypeTypeInvalid:
		// The server ends with the type that it found or, for a format, with the value.
		p.Message, _, _ = strings.Cut(p.Message, `: "`)
		if s := schemaAt(r.schema, p.Path); s != nil && s.XIntOrString {
			p.Message = "must be of type integer or string"
		}
		if slices.Contains([]string{"string", "integer", "number", "boolean", "array", "object", "null"}, value) {
			p.Message += ", not " + value
		}
	default:
		p.Path = append(p.Path, r.badEntry(p.Path, value)...)
	}
	return p, isVague
}

// badEntry finds the label or annotation that the server names only by its key or its value.
func (r *report) badEntry(path []string, bad string) []string {
	metadata, _ := r.object["metadata"].(fields)
	if len(path) != 2 || path[0] != "metadata" {
		return nil
	}
	entries, _ := metadata[path[1]].(fields)
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if key == bad || entries[key] == bad && bad != "" {
			return []string{key}
		}
	}
	return nil
}

// steps splits a path as the server writes it: "a.b[0]" or "a[b]". A key may hold dots, so it follows the value.
func steps(value any, path string) (found []string) {
	if path == "" {
		return nil
	}
	for rest := "." + path; rest != ""; {
		step, spelled := "", ""
		switch at := value.(type) {
		case fields:
			for key := range at {
				for _, form := range []string{"." + key, "[" + key + "]"} {
					if after, starts := strings.CutPrefix(rest, form); starts && len(form) > len(spelled) && (after == "" || isInside(at[key], after)) {
						step, spelled, value = key, form, at[key]
					}
				}
			}
		case []any:
			digits, _, _ := strings.Cut(rest[1:], "]")
			if i, err := strconv.Atoi(digits); err == nil && i >= 0 && i < len(at) && strings.HasPrefix(rest, "["+digits+"]") {
				step, spelled, value = digits, "["+digits+"]", at[i]
			}
		}
		if spelled == "" {
			return append(found, strings.TrimPrefix(rest, "."))
		}
		found, rest = append(found, step), rest[len(spelled):]
	}
	return found
}

// isInside reports whether the rest of a path can lead into value.
func isInside(value any, rest string) bool {
	_, isObject := value.(fields)
	_, isList := value.([]any)
	return isObject && rest[0] == '.' || (isObject || isList) && rest[0] == '['
}

// schemaAt returns the schema that a path leads to, or nil.
func schemaAt(s *schema.Structural, path []string) *schema.Structural {
	for _, step := range path {
		if s == nil {
			break
		}
		if property, declared := s.Properties[step]; declared {
			s = &property
		} else if s.AdditionalProperties != nil {
			s = s.AdditionalProperties.Structural
		} else {
			s = s.Items
		}
	}
	return s
}
