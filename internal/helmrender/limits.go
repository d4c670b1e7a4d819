package helmrender

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"sync"
	gotemplate "text/template"
	"time"

	"github.com/Masterminds/sprig/v3"
)

// limits bound one rendering.
type limits struct {
	time time.Duration
	// memory is in bytes, beyond what the process held before.
	memory int64
	// steps counts turns of loops, includes, assignments and calls of the bounded functions.
	steps int
}

var defaultLimits = limits{time: 30 * time.Second, memory: 512 << 20, steps: 2_000_000}

const (
	maxTplDepth = 100
	// maxLength bounds a list or text that one function makes.
	maxLength = 16 << 20
)

// LimitError says that a rendering was stopped at one of its limits.
type LimitError struct {
	// Template is Helm's path of the one that was rendering.
	Template string
	// Line is 0 if the template was inside another that it includes.
	Line  int
	Cause string
	// ofMemory marks the one limit that other work of the process counts towards.
	ofMemory bool
}

func (e *LimitError) Error() string { return e.Template + ": " + e.Cause }

// renderings is held for reading by each rendering, and for writing by one that runs alone.
var renderings sync.RWMutex

// againIfCrowded renders once more, alone, after the limit on memory. Go measures only the whole process, so the
// growth may have been that of another SDK, whereas a template that needs too much does so each time.
func againIfCrowded(render func() error) error {
	holding := func(lock sync.Locker) error {
		lock.Lock()
		defer lock.Unlock()
		return render()
	}
	err := holding(renderings.RLocker())
	if stopped, ok := errors.AsType[*LimitError](err); ok && stopped.ofMemory {
		runtime.GC() // Or the garbage of the first try would raise the limit of the second.
		err = holding(&renderings)
	}
	return err
}

// Go's templates cannot be interrupted, so their text gets calls to these functions of a meter.
const (
	stepCall  = "crd2sdkStep }}{{ "
	turnCall  = " }}{{ crd2sdkStep"
	tplCall   = "(crd2sdkTpl "
	enterCall = "{{ crd2sdkDepth 1 }}"
	leaveCall = "{{ crd2sdkDepth -1 }}"
)

// unmetered takes those calls out of a message that quotes a template.
var unmetered = strings.NewReplacer(stepCall, "", turnCall, "", tplCall, "(", enterCall, "", leaveCall, "")

// metered returns a template that writes the same from the same lines, and counts a step wherever work can multiply.
func metered(text string) string {
	type insertion struct {
		at   int
		text string
	}
	var insertions []insertion
	for a := range actions(text) {
		if slices.ContainsFunc(a, func(t token) bool { return t.text == "include" || t.text == "template" || t.text == "=" }) {
			insertions = append(insertions, insertion{a[0].at, stepCall})
		}
		for i, t := range a {
			if t.text != "tpl" {
				continue
			}
			if end := a.operandEnd(i + 1); end > 0 {
				insertions = append(insertions, insertion{a[i+1].at, tplCall}, insertion{end, ")"})
			}
		}
		if a[0].text == "range" {
			insertions = append(insertions, insertion{a[len(a)-1].end(), turnCall})
		}
	}
	if len(insertions) == 0 {
		return text
	}
	slices.SortStableFunc(insertions, func(a, b insertion) int { return a.at - b.at })
	var out strings.Builder
	out.Grow(len(text) + len(insertions)*len(stepCall))
	done := 0
	for _, next := range insertions {
		out.WriteString(text[done:next.at])
		out.WriteString(next.text)
		done = next.at
	}
	out.WriteString(text[done:])
	return out.String()
}

// meter holds one rendering to its limits. Only the goroutine that renders uses it.
type meter struct {
	limits
	ctx             context.Context
	start, measured time.Time
	heapAtStart     int64
	taken, depth    int
	// exceeded is the limit that was passed, if any.
	exceeded    string
	outOfMemory bool
}

func newMeter(ctx context.Context, l limits) *meter {
	return &meter{limits: l, ctx: ctx, start: time.Now(), measured: time.Now(), heapAtStart: heap()}
}

func heap() int64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

func (m *meter) exceed(format string, args ...any) error {
	m.exceeded = fmt.Sprintf(format, args...)
	return &LimitError{Cause: m.exceeded}
}

func (l limits) tooSlow() string { return fmt.Sprintf("it takes longer than the limit of %v", l.time) }

func (m *meter) step() (string, error) {
	if m.taken++; m.taken > m.steps {
		return "", m.exceed("it takes more than the limit of %d steps; does a loop never end?", m.steps)
	}
	if time.Since(m.measured) < time.Millisecond {
		return "", nil
	}
	if m.measured = time.Now(); m.measured.Sub(m.start) > m.time {
		return "", m.exceed("%s", m.tooSlow())
	}
	// Garbage does not count, and the margin keeps collections apart.
	if heap()-m.heapAtStart > m.memory+m.memory/2 {
		if runtime.GC(); heap()-m.heapAtStart > m.memory {
			m.outOfMemory = true
			return "", m.exceed("it needs more than the limit of %d MiB of memory", m.memory>>20)
		}
	}
	return "", m.ctx.Err()
}

func (m *meter) allow(length float64) error {
	if length > maxLength {
		return m.exceed("it makes a list or text longer than the limit of %d", maxLength)
	}
	_, err := m.step()
	return err
}

// functions returns what metered text calls, and bounded forms of the functions that make much from little.
func (m *meter) functions() gotemplate.FuncMap {
	functions := gotemplate.FuncMap{
		"crd2sdkStep": m.step,
		"crd2sdkTpl": func(text string) string {
			if !strings.Contains(text, "{{") {
				return text
			}
			return enterCall + metered(text) + leaveCall
		},
		"crd2sdkDepth": func(change int) (string, error) {
			if m.depth += change; m.depth > maxTplDepth {
				return "", m.exceed("tpl is nested deeper than the limit of %d levels; does a value render itself?", maxTplDepth)
			}
			return m.step()
		},
	}
	original := sprig.TxtFuncMap()
	if until, ok := original["until"].(func(int) []int); ok {
		functions["until"] = func(count int) ([]int, error) {
			return bounded(m, span(0, count, 1), func() []int { return until(count) })
		}
	}
	if until, ok := original["untilStep"].(func(int, int, int) []int); ok {
		functions["untilStep"] = func(from, to, by int) ([]int, error) {
			return bounded(m, span(from, to, by), func() []int { return until(from, to, by) })
		}
	}
	if seq, ok := original["seq"].(func(...int) string); ok {
		functions["seq"] = func(numbers ...int) (string, error) {
			ends := append([]int{1}, numbers...)
			return bounded(m, span(slices.Min(ends), slices.Max(ends), 1), func() string { return seq(numbers...) })
		}
	}
	repeat := func(count int, text string) (string, error) {
		return bounded(m, float64(count)*float64(len(text)), func() string { return strings.Repeat(text, count) })
	}
	functions["repeat"] = repeat
	// A text that doubles at each step would be far past the limit on memory before the next step sees it.
	functions["print"] = func(parts ...any) (string, error) {
		return bounded(m, lengthOf(parts), func() string { return fmt.Sprint(parts...) })
	}
	functions["printf"] = func(format string, parts ...any) (string, error) {
		return bounded(m, lengthOf(parts), func() string { return fmt.Sprintf(format, parts...) })
	}
	if cat, ok := original["cat"].(func(...any) string); ok {
		functions["cat"] = func(parts ...any) (string, error) {
			return bounded(m, lengthOf(parts), func() string { return cat(parts...) })
		}
	}
	functions["replace"] = func(old, replacement, text string) (string, error) {
		length := float64(strings.Count(text, old)) * float64(len(replacement))
		return bounded(m, length, func() string { return strings.ReplaceAll(text, old, replacement) })
	}
	for name, letter := range map[string]string{"randAlpha": "x", "randAlphaNum": "x", "randAscii": "x", "randNumeric": "1"} {
		functions[name] = func(count int) (string, error) { return repeat(count, letter) }
	}
	functions["randBytes"] = func(count int) (string, error) { return repeat((count+2)/3, "AAAA") }
	for _, name := range []string{"indent", "nindent"} {
		if indent, ok := original[name].(func(int, string) string); ok {
			functions[name] = func(spaces int, text string) (string, error) {
				return bounded(m, float64(spaces)*float64(1+strings.Count(text, "\n")), func() string { return indent(spaces, text) })
			}
		}
	}
	return functions
}

func bounded[T any](m *meter, length float64, build func() T) (result T, err error) {
	if err = m.allow(length); err == nil {
		result = build()
	}
	return result, err
}

func lengthOf(parts []any) (length float64) {
	for _, part := range parts {
		text, _ := part.(string)
		length += float64(len(text))
	}
	return length
}

// span is how many numbers lie between two, in floating point so that it cannot overflow.
func span(from, to, by int) float64 {
	if by == 0 {
		return 0
	}
	length := (float64(to) - float64(from)) / float64(by)
	return max(length, -length)
}
