package usage

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	"helm.sh/helm/v4/pkg/chart/common"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/subcharts"
)

// Limits on one trace. The largest charts known take a sixth of the steps.
const (
	maxSteps = 3_000_000
	maxDepth = 400
	// Past maxSteps each further template still gets this many, so that the switches of its CRDs are found.
	spareSteps = 20_000
	// A new value counts as this many steps, and this much text as one.
	valueSteps = 16
	stepBytes  = 256
)

// Trace follows the templates of a chart and its subcharts.
func Trace(root *subcharts.Node, diags *diag.List) *Analysis {
	t := &tracer{
		diags: diags, defined: map[string]*template{}, parsed: map[*subcharts.Node][]*template{}, included: map[inclusion]*run{},
		filesMentions: map[string]map[int]bool{}, altered: map[string]bool{},
	}
	t.define(root)
	a := &Analysis{Values: &Value{}}
	t.render(a, root, t.context(root, a.Values, t.child(a.Values, "global")))
	if t.steps > maxSteps {
		diags.Warnf(diag.Pos{File: root.Dir}, "the templates take more than %d steps to follow; some values get wider types", maxSteps)
		a.Values.Facts |= Passed
	}
	a.FileReads = slices.Concat(t.fileReads, t.unseenFileReads(root))
	return a
}

type source struct{ name, text string }

func (s *source) line(offset int) int { return 1 + strings.Count(s.text[:offset], "\n") }

type template struct {
	source *source
	body   *parse.ListNode
	// file is set for a whole file of the chart's templates.
	file   *common.File
	active bool
}

type inclusion struct {
	template *template
	dot      term
	changes  int
}

// run is one pass through a template, with one dot.
type run struct {
	template *template
	output   *text
	reads    []read
	files    []FileRead
	included []*run
}

// read is a place in a template that names a value.
type read struct {
	value  *Value
	offset int
}

type tracer struct {
	diags    *diag.List
	defined  map[string]*template
	parsed   map[*subcharts.Node][]*template
	included map[inclusion]*run

	fileReads []FileRead
	// filesMentions has the text of each source that mentions .Files, with the offsets at which that was followed.
	filesMentions map[string]map[int]bool
	// altered has the constants that were given to a function such as lower, which the trace passes on unchanged,
	// and those that were made of them.
	altered map[string]bool

	// current is the run under way, and offset is where in its source it stands.
	current *run
	offset  int

	steps, stepLimit, depth int
	// refusing is set in a condition that only leads to `fail`: a value that a chart refuses is not one that it takes.
	refusing bool
}

// define parses a chart's templates. All charts share one set of names, in which a parent's definition wins.
func (t *tracer) define(chart *subcharts.Node) {
	for _, sub := range byKey(chart.Subcharts) {
		t.define(sub)
	}
	// Helm renders in this order, which matters to a chart that rewrites its own values.
	for _, file := range slices.SortedFunc(slices.Values(chart.Chart.Templates), func(a, b *common.File) int { return strings.Compare(b.Name, a.Name) }) {
		parsed, err := t.parse(&source{chart.Dir + "/" + file.Name, string(file.Data)})
		if err != nil {
			pos := diag.Pos{File: chart.Dir + "/" + file.Name}
			line, cause, _ := strings.Cut(strings.TrimPrefix(err.Error(), "template: "+self+":"), ": ")
			pos.Line, _ = strconv.Atoi(line) // Without a line, the position is the file.
			t.diags.Warnf(pos, "%s; this template says nothing of the values' types", cause)
		} else if base := path.Base(file.Name); strings.HasPrefix(base, "_") {
			// Helm renders such a file only where it is included by its path.
			t.defined[parsed.source.name] = parsed
		} else if base != "NOTES.txt" {
			parsed.file = file
			t.parsed[chart] = append(t.parsed[chart], parsed)
		}
	}
}

func byKey(charts []*subcharts.Node) []*subcharts.Node {
	return slices.SortedStableFunc(slices.Values(charts), func(a, b *subcharts.Node) int { return strings.Compare(a.Key(), b.Key()) })
}

// self is the name under which a file is parsed, beside those that it defines.
const self = "(file)"

func (t *tracer) parse(src *source) (*template, error) {
	tree, trees := parse.New(self), map[string]*parse.Tree{}
	tree.Mode = parse.SkipFuncCheck
	if strings.Contains(src.text, filesObject) && t.filesMentions[src.text] == nil {
		t.filesMentions[src.text] = map[int]bool{}
	}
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
func (t *tracer) context(chart *subcharts.Node, values, global *Value) symbol {
	if values.Fields == nil {
		values.Fields = map[string]*Value{}
	}
	values.Fields["global"] = global
	below := map[string]symbol{}
	for _, sub := range chart.Subcharts {
		if sub.Key() != "global" {
			below[sub.Key()] = t.context(sub, t.child(values, sub.Key()), global)
		}
	}
	return dictOf(map[string]symbol{
		"Values": {{value: values}}, "Files": {{files: chart}}, "Subcharts": dictOf(below),
		"Template": dictOf(map[string]symbol{"BasePath": constant(chart.Dir + "/templates")}),
	})
}

func (t *tracer) render(a *Analysis, chart *subcharts.Node, dot symbol) {
	for _, parsed := range t.parsed[chart] {
		t.stepLimit = max(maxSteps, t.steps+spareSteps)
		whole := t.run(parsed, dot)
		t.layOut(whole.output)
		a.Templates = append(a.Templates, &Template{Chart: chart, File: parsed.file, run: whole})
	}
	t.stepLimit = maxSteps
	for _, snippet := range snippets(chart.Chart.Values) {
		t.runSource(&source{chart.Dir + "/values.yaml", snippet}, dot)
	}
	for _, sub := range byKey(chart.Subcharts) {
		t.render(a, sub, t.field(t.field(dot, "Subcharts"), sub.Key()))
	}
}

// snippets returns the default values that are templates themselves.
func snippets(value any) (found []string) {
	switch value := value.(type) {
	case string:
		if strings.Contains(value, "{{") && (strings.Contains(value, ".Values") || strings.Contains(value, filesObject)) {
			return []string{value}
		}
	case []any:
		for _, item := range value {
			found = append(found, snippets(item)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			found = append(found, snippets(value[key])...)
		}
	}
	return found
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
	return t.run(parsed, dot).output
}

func (t *tracer) run(tmpl *template, dot symbol) *run {
	r, caller, offset, refusing := &run{template: tmpl}, t.current, t.offset, t.refusing
	if caller != nil {
		caller.included = append(caller.included, r)
	}
	t.current, t.offset, t.refusing, tmpl.active = r, 0, false, true
	r.output = t.block(tmpl.body, scope{dot: dot, variables: &variable{name: "$", symbol: dot}})
	t.current, t.offset, t.refusing, tmpl.active = caller, offset, refusing, false
	return r
}

// include returns the output of a named template. It runs the template only once for each dot.
func (t *tracer) include(name string, dot symbol) *text {
	tmpl := t.defined[name]
	if tmpl == nil || tmpl.active {
		t.serialize(dot, 0)
		return opaque
	}
	if len(dot) != 1 {
		return t.run(tmpl, dot).output
	}
	key := inclusion{template: tmpl, dot: dot[0]}
	if dot[0].dict != nil {
		key.changes = dot[0].dict.changes
	}
	if earlier := t.included[key]; earlier != nil {
		t.current.included = append(t.current.included, earlier)
	} else {
		t.included[key] = t.run(tmpl, dot)
	}
	return t.included[key].output
}

func (t *tracer) exhausted() bool {
	t.steps++
	return t.steps > t.stepLimit || t.depth > maxDepth
}
