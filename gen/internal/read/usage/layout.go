package usage

import (
	"slices"
	"strings"
)

// holeMark stands for a hole in a line.
const holeMark = "\x00"

// maxLine bounds the part of a line that is read. A longer line is data, not a field that one value fills.
const maxLine = 512

// level is a key or list item that later lines can be nested in.
type level struct {
	indent int
	// name is a key, Item, AnyKey, or empty for a value that was written in place.
	name string
	// awaiting marks a key with nothing after its colon.
	awaiting bool
	// text marks a key whose value is a block of text, and all that is nested in it.
	text  bool
	outer *level
}

// layout reads a template's output as YAML, by indentation alone, since the output of all branches together is
// not valid. It is copied to follow each branch from the same place.
type layout struct {
	tracer           *tracer
	kind, apiVersion string
	levels           *level
	line             string
	holes            []*hole
}

// layOut records the site of every hole in a template's output.
func (t *tracer) layOut(out *text) {
	l := layout{tracer: t}
	l.write(out, 0)
	l.endLine()
}

func (l *layout) write(x *text, indent int) {
	if x == nil || l.tracer.exhausted() {
		return
	}
	l.tracer.steps += len(x.literal) / stepBytes
	l.tracer.depth++
	defer func() { l.tracer.depth-- }()
	for rest, more := x.literal, true; more; {
		var line string
		line, rest, more = strings.Cut(rest, "\n")
		l.add(strings.ReplaceAll(line[:min(len(line), maxLine)], holeMark, ""))
		if more {
			l.endLine()
			l.line = strings.Repeat(" ", min(indent, maxLine))
		}
	}
	if x.hole != nil && len(l.line) < maxLine {
		l.add(holeMark)
		l.holes = append(slices.Clip(l.holes), x.hole)
	}
	for _, part := range x.parts {
		l.write(part, indent+x.indent)
	}
	start := *l
	for i, branch := range x.choices {
		if i > 0 {
			l.endLine()
			*l = start
		}
		l.write(branch, indent)
	}
}

func (l *layout) add(s string) {
	if len(l.line) < maxLine {
		l.line += s
	}
}

func (l *layout) endLine() {
	line, holes := strings.TrimRight(l.line, " \t\r"), l.holes
	l.line, l.holes = "", nil
	l.tracer.steps++
	content := strings.TrimLeft(line, " ")
	if content == "" || content[0] == '#' {
		return
	}
	if strings.HasPrefix(line, "---") {
		*l = layout{tracer: l.tracer}
		return
	}
	markKeys(content, holes)
	for content == "-" || strings.HasPrefix(content, "- ") {
		l.enterList(len(line) - len(content))
		l.push(len(line)-len(content), Item, false)
		content = strings.TrimLeft(content[1:], " ")
	}
	indent := len(line) - len(content)
	key, value, isPair := cutPair(content)
	switch {
	case isPair:
		l.leave(indent)
		l.pair(indent, key, value)
	case content == holeMark && l.levels.holdsListAt(indent):
		l.enterList(indent)
	case content != "":
		l.leave(indent)
	}
	l.fill(value, holes)
	if !isPair && content != "" {
		l.push(indent, "", false)
	}
}

// markKeys notes the loops whose key is written as a name, which an index of a list would not be.
func markKeys(content string, holes []*hole) {
	for _, h := range holes {
		_, content, _ = strings.Cut(content, holeMark)
		if after := strings.TrimLeft(content, `"'`); h.keyOf != nil && after != "" && (after[0] == ':' || after[0] == '=') {
			h.keyOf.Facts |= AsMap
		}
	}
}

// cutPair splits "key: value". Anything else is all value. A comment is dropped.
func cutPair(content string) (key, value string, ok bool) {
	content, _, _ = strings.Cut(content, " #")
	key, value, ok = strings.Cut(content+" ", ": ")
	if key = strings.Trim(key, `"' `); !ok || strings.ContainsAny(key, " {[") {
		return "", strings.TrimSpace(content), false
	}
	return key, strings.TrimSpace(value), true
}

func (l *layout) pair(indent int, key, value string) {
	if strings.Contains(key, holeMark) {
		key = AnyKey
	}
	if l.levels == nil && !strings.Contains(value, holeMark) {
		switch key {
		case "kind":
			l.kind = strings.Trim(value, `"'`)
		case "apiVersion":
			l.apiVersion = strings.Trim(value, `"'`)
		}
	}
	l.push(indent, key, value == "")
	if strings.HasPrefix(value, "|") || strings.HasPrefix(value, ">") {
		l.levels.text = true
	}
}

// holdsListAt reports whether a list is under way at indent, or is due there: a list may stand level with its key.
func (top *level) holdsListAt(indent int) bool {
	at := top
	for at != nil && at.indent > indent {
		at = at.outer
	}
	if at == nil || at.indent != indent {
		return false
	}
	return at.name == Item || at == top && at.awaiting || at.name == "" && at.outer != nil && at.outer.indent == indent
}

// leave closes the levels that a key at indent is not nested in.
func (l *layout) leave(indent int) {
	for l.levels != nil && l.levels.indent >= indent {
		l.levels = l.levels.outer
	}
}

// enterList closes the levels that an item at indent is not nested in.
func (l *layout) enterList(indent int) {
	for l.levels != nil && (l.levels.indent > indent || l.levels.indent == indent && !l.levels.awaiting) {
		l.levels = l.levels.outer
	}
}

func (l *layout) push(indent int, name string, awaiting bool) {
	l.levels = &level{indent: indent, name: name, awaiting: awaiting, text: l.levels != nil && l.levels.text, outer: l.levels}
}

// fill records a site if value is one hole and nothing else.
func (l *layout) fill(value string, holes []*hole) {
	if strings.Trim(value, `"'`) != holeMark || len(holes) == 0 {
		return
	}
	last := holes[len(holes)-1]
	if last.value == nil || l.levels != nil && l.levels.text {
		return
	}
	site := Site{Kind: l.kind, APIVersion: l.apiVersion, Form: last.form}
	if value != holeMark {
		if last.form == Structured {
			return // any value can be written as JSON in a string
		}
		site.Form = Quoted
	}
	for at := l.levels; at != nil; at = at.outer {
		if at.name != "" {
			site.Path = append(site.Path, at.name)
		}
	}
	slices.Reverse(site.Path)
	last.value.addSite(site)
}
