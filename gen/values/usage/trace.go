package usage

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/yamldoc"
)

// Chart is the part of a chart that can read values.
type Chart struct {
	// Dir is what messages call the chart's folder. The names of Templates and Files start below it.
	Dir              string
	Templates, Files []yamldoc.File
	// Snippets are default values that are templates themselves.
	Snippets []string
	// Subcharts are listed by the key that holds their values.
	Subcharts map[string]*Chart
}

// Limits on one trace. The largest charts known take a sixth of the steps.
const (
	maxSteps = 3_000_000
	maxDepth = 400
	// A new value counts as this many steps, and this much text as one.
	valueSteps = 16
	stepBytes  = 256
)

// Trace returns what the templates of a chart and its subcharts do with its values. A subchart's "global" is the
// same [Value] as the root's.
func Trace(chart *Chart, diags *diag.List) *Value {
	t := &tracer{diags: diags, defined: map[string]*template{}, parsed: map[*Chart][]*template{}, included: map[inclusion]*text{}}
	t.define(chart)
	root := &Value{}
	t.render(chart, t.context(chart, root, t.child(root, "global")))
	if t.steps > maxSteps {
		diags.Warnf(diag.Pos{File: chart.Dir}, "the templates take more than %d steps to follow; some values get wider types", maxSteps)
		root.Facts |= Passed
	}
	return root
}

type source struct{ name, text string }

type template struct {
	source *source
	body   *parse.ListNode
	active bool
}

type inclusion struct {
	template *template
	dot      term
	changes  int
}

type tracer struct {
	diags    *diag.List
	defined  map[string]*template
	parsed   map[*Chart][]*template
	included map[inclusion]*text

	source       *source
	offset       int
	steps, depth int
	// guard is set in a condition that only leads to `fail`: a value that a chart refuses is not one that it takes.
	guard bool
}

// define parses a chart's templates. All charts share one set of names, in which a parent's definition wins.
func (t *tracer) define(chart *Chart) {
	for _, key := range slices.Sorted(maps.Keys(chart.Subcharts)) {
		t.define(chart.Subcharts[key])
	}
	// Helm renders in this order, which matters to a chart that rewrites its own values.
	files := slices.SortedFunc(slices.Values(chart.Templates), func(a, b yamldoc.File) int { return strings.Compare(b.Name, a.Name) })
	for _, file := range files {
		parsed, err := t.parse(&source{chart.Dir + "/" + file.Name, string(file.Data)})
		if err != nil {
			pos := diag.Pos{File: chart.Dir + "/" + file.Name}
			line, cause, _ := strings.Cut(strings.TrimPrefix(err.Error(), "template: "+self+":"), ": ")
			pos.Line, _ = strconv.Atoi(line) // Without a line, the position is the file.
			t.diags.Warnf(pos, "%s; this template says nothing of the values' types", cause)
		} else if base := path.Base(file.Name); !strings.HasPrefix(base, "_") && base != "NOTES.txt" {
			t.parsed[chart] = append(t.parsed[chart], parsed)
		}
	}
}

// self is the name under which a file is parsed, beside those that it defines.
const self = "(file)"

func (t *tracer) parse(src *source) (*template, error) {
	tree, trees := parse.New(self), map[string]*parse.Tree{}
	tree.Mode = parse.SkipFuncCheck
	if _, err := tree.Parse(src.text, "", "", trees); err != nil {
		return nil, err
	}
	for name, defined := range trees {
		if name != self {
			t.defined[name] = &template{source: src, body: defined.Root}
		}
	}
	return &template{source: src, body: tree.Root}, nil
}

// context builds the dot that a chart's templates start with.
func (t *tracer) context(chart *Chart, values, global *Value) symbol {
	if values.Fields == nil {
		values.Fields = map[string]*Value{}
	}
	values.Fields["global"] = global
	subcharts := map[string]symbol{}
	for key, sub := range chart.Subcharts {
		if key != "global" {
			subcharts[key] = t.context(sub, t.child(values, key), global)
		}
	}
	return dictOf(map[string]symbol{"Values": {{value: values}}, "Files": {{files: chart}}, "Subcharts": dictOf(subcharts)})
}

func (t *tracer) render(chart *Chart, dot symbol) {
	for _, file := range t.parsed[chart] {
		t.layOut(t.run(file, dot))
	}
	for _, snippet := range chart.Snippets {
		t.runSource(&source{chart.Dir + "/values.yaml", snippet}, dot)
	}
	for _, key := range slices.Sorted(maps.Keys(chart.Subcharts)) {
		t.render(chart.Subcharts[key], t.field(t.field(dot, "Subcharts"), key))
	}
}

// runSource runs text that may be a template. What does not parse is in some other template language.
func (t *tracer) runSource(src *source, dot symbol) *text {
	if t.steps += len(src.text) / 16; t.exhausted() {
		return nil
	}
	parsed, err := t.parse(src)
	if err != nil {
		return nil
	}
	return t.run(parsed, dot)
}

func (t *tracer) run(tmpl *template, dot symbol) *text {
	source, offset, guard := t.source, t.offset, t.guard
	t.source, t.offset, t.guard, tmpl.active = tmpl.source, 0, false, true
	out := t.block(tmpl.body, scope{dot: dot, variables: &variable{name: "$", symbol: dot}})
	t.source, t.offset, t.guard, tmpl.active = source, offset, guard, false
	return out
}

func (t *tracer) include(name string, dot symbol) *text {
	tmpl := t.defined[name]
	if tmpl == nil || tmpl.active {
		t.serialize(dot, 0)
		return opaque
	}
	if len(dot) != 1 {
		return t.run(tmpl, dot)
	}
	key := inclusion{template: tmpl, dot: dot[0]}
	if dot[0].dict != nil {
		key.changes = dot[0].dict.changes
	}
	out, done := t.included[key]
	if !done {
		out = t.run(tmpl, dot)
		t.included[key] = out
	}
	return out
}

func (t *tracer) exhausted() bool {
	t.steps++
	return t.steps > maxSteps || t.depth > maxDepth
}
