package usage

import (
	"regexp"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// call applies a function of Go's templates, Sprig or Helm.
func (t *tracer) call(name string, args []symbol) symbol {
	if rest, ok := strings.CutPrefix(name, "must"); ok && rest != "" {
		name = strings.ToLower(rest[:1]) + rest[1:]
	}
	switch name {
	case "dict":
		return t.makeDict(args)
	case "list", "tuple":
		return listOf(args...)
	}
	if len(args) == 0 {
		return nil
	}
	for _, group := range []func(string, []symbol) (symbol, bool){t.callLogic, t.callText, t.callMap, t.callList} {
		if result, ok := group(name, args); ok {
			return result
		}
	}
	all := union(args...)
	switch name {
	case "int", "int64", "add", "add1", "sub", "mul", "div", "mod", "max", "min", "until", "untilStep", "seq", "lt", "le", "gt", "ge":
		all.mark(Numeric)
	case "float64", "addf", "add1f", "subf", "mulf", "divf", "maxf", "minf", "floor", "ceil", "round":
		all.mark(Numeric | Fractional)
	default:
		all.mark(Mentioned)
	}
	return nil
}

func (t *tracer) callLogic(name string, args []symbol) (symbol, bool) {
	first, last := args[0], args[len(args)-1]
	switch name {
	case "and":
		t.markTested(union(args...))
		return last, true
	case "or":
		t.markTested(union(args...))
		return union(args...), true
	case "not", "empty", "all", "any":
		t.markTested(union(args...))
	case "default", "coalesce":
		return alternatives(args...), true
	case "ternary":
		t.markTested(last)
		return union(args[:len(args)-1]...), true
	case "required", "deepCopy":
		return last, true
	case "eq", "ne", "deepEqual":
		for _, other := range args[1:] {
			compare(first, other)
			compare(other, first)
		}
	case "kindIs", "typeIs", "typeIsLike":
		compare(kindOf(last), first)
	case "kindOf", "typeOf":
		return kindOf(last), true
	default:
		return nil, false
	}
	return nil, true
}

// alternatives returns a symbol for any of args, and notes that they stand in for one another.
func alternatives(args ...symbol) symbol {
	all := union(args...)
	values := all.values()
	for _, value := range values {
		for _, peer := range values {
			if peer != value && len(value.Peers) < maxTerms {
				value.Peers = addOnce(value.Peers, peer)
			}
		}
		value.noteLiterals(all)
	}
	return all
}

func (v *Value) noteLiterals(s symbol) {
	for _, t := range s {
		if t.kind != model.Any && t.literal != "" {
			v.Literals = addOnce(v.Literals, t.kind)
		}
	}
}

func kindOf(s symbol) symbol {
	var kinds symbol
	for _, value := range s.values() {
		kinds = append(kinds, term{kindOf: value})
	}
	return kinds
}

func compare(s, with symbol) {
	s.mark(Mentioned)
	for _, t := range s {
		switch {
		case t.value != nil:
			t.value.noteLiterals(with)
		case t.keyOf != nil && len(with.strings()) > 0:
			t.keyOf.Facts |= AsMap
		case t.kindOf != nil:
			t.kindOf.Facts |= Mentioned
			for _, name := range with.strings() {
				if kind := goKind(name); kind != model.Any {
					t.kindOf.Checked = addOnce(t.kindOf.Checked, kind)
				}
			}
		}
	}
}

// goKind translates the name of a Go kind or type.
func goKind(name string) model.Kind {
	switch {
	case name == "string":
		return model.String
	case name == "bool":
		return model.Bool
	case name == "int", name == "int64", name == "float64": // Helm reads every number of a file as a float64
		return model.Int
	case name == "slice", strings.HasPrefix(name, "[]"):
		return model.List
	case strings.HasPrefix(name, "map"):
		return model.Map
	}
	return model.Any
}

func (t *tracer) callText(name string, args []symbol) (symbol, bool) {
	first, last := args[0], args[len(args)-1]
	switch name {
	case "include":
		var outputs []*text
		for _, template := range first.spellings() {
			outputs = append(outputs, t.include(template, last))
		}
		if len(outputs) == 0 {
			last.mark(Passed)
			return nil, true
		}
		return choice(outputs...).symbol(), true
	case "tpl":
		first.mark(Text)
		if len(first) == 1 && first[0].file != nil {
			return t.runSource(first[0].file, last).symbol(), true
		}
		return t.print(first, Plain).symbol(), true
	case "toYaml", "toYamlPretty", "toJson", "toPrettyJson", "toRawJson", "toToml":
		return t.serialize(last, 0).symbol(), true
	case "fromYaml", "fromYamlArray", "fromJson", "fromJsonArray":
		last.mark(Text)
		return deserialize(last), true
	case "quote", "squote":
		return t.print(last, Quoted).symbol(), true
	case "toString":
		return t.print(last, Plain).symbol(), true
	case "indent", "nindent":
		return t.indent(name, first, last), true
	case "printf":
		return t.format(first, args[1:]), true
	case "print", "println", "cat":
		return t.format(constant(strings.Repeat("%v", len(args))), args), true
	case "trim", "trimAll", "trimPrefix", "trimSuffix", "trunc", "replace", "lower", "upper", "nospace":
		last.mark(Text)
		union(args...).mark(Mentioned)
		for _, constant := range last.strings() {
			t.altered[constant] = true
		}
		return t.print(last, Plain).symbol(), true
	case "contains", "hasPrefix", "hasSuffix", "title", "camelcase", "kebabcase", "snakecase", "b64enc", "b64dec",
		"sha1sum", "sha256sum", "adler32sum", "split", "splitList", "semver", "semverCompare", "regexMatch", "regexFind",
		"regexReplaceAll", "regexReplaceAllLiteral", "regexQuoteMeta", "urlParse", "base", "dir", "clean", "atoi",
		"lookup", "htpasswd", "bcrypt":
		union(args...).mark(Text)
		return nil, true
	}
	return nil, false
}

func (t *tracer) indent(name string, width, s symbol) symbol {
	s.mark(Text)
	out := t.print(s, Plain)
	if len(width) != 1 {
		return nil
	}
	n, ok := position(width[0].literal, maxLine)
	if !ok {
		return nil
	}
	if name == "nindent" {
		return onNewLine(n, out).symbol()
	}
	return (&text{indent: n, parts: []*text{{literal: strings.Repeat(" ", n)}, out}}).symbol()
}

var formatVerb = regexp.MustCompile(`%[-+# 0-9.]*[a-zA-Z]`)

// format is printf. A result that is constant stays so, since it may name a template or a key.
func (t *tracer) format(format symbol, args []symbol) symbol {
	formats := format.strings()
	if len(formats) != 1 {
		union(format, union(args...)).mark(Printed)
		return nil
	}
	verbs := formatVerb.FindAllString(formats[0], -1)
	var parts []*text
	for i, literal := range formatVerb.Split(formats[0], -1) {
		parts = append(parts, &text{literal: literal})
		if i >= min(len(verbs), len(args)) {
			continue
		}
		switch verbs[i][len(verbs[i])-1] {
		case 's', 'q':
			args[i].mark(Text)
		case 'd', 'f':
			args[i].mark(Numeric)
		}
		parts = append(parts, t.print(args[i], Plain))
	}
	parts = compact(parts)
	if slices.ContainsFunc(parts, func(x *text) bool { return !x.isLiteral() || len(x.literal) > maxLine }) {
		return sequence(parts...).symbol()
	}
	var joined strings.Builder
	for _, part := range parts {
		joined.WriteString(part.literal)
	}
	if slices.ContainsFunc(parts, func(x *text) bool { return t.altered[x.literal] }) {
		t.altered[joined.String()] = true
	}
	return constant(joined.String())
}
