package helmrender

import (
	"context"
	"errors"
	"maps"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	gotemplate "text/template"
	"time"

	"helm.sh/helm/v4/pkg/chart/common"
	helm "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/engine"
)

// run is one pass of Helm's engine over a chart.
type run struct {
	limits limits
	// skipped templates write nothing, and keep what they define.
	skipped map[string]bool
	// replaced has other text for some templates.
	replaced map[string]string
	cache    *Cache
	// current is the template that is rendering, and empty while they are parsed.
	current atomic.Pointer[string]
}

const beginCall = "{{ crd2sdkBegin $ }}"

func (r *run) template() string {
	if name := r.current.Load(); name != nil {
		return *name
	}
	return ""
}

func (r *run) begin(root any) string {
	top, _ := root.(common.Values)
	about, _ := top["Template"].(common.Values)
	if name, ok := about["Name"].(string); ok {
		r.current.Store(&name)
	}
	return ""
}

// Cache spares the renderings of one chart from preparing its templates again. Its zero value is ready for use.
type Cache struct{ files sync.Map }

func (c *Cache) prepare(file *common.File) *common.File {
	if c != nil {
		if known, found := c.files.Load(file); found {
			return known.(*common.File)
		}
	}
	ready := &common.File{Name: file.Name}
	if !strings.HasPrefix(path.Base(file.Name), "_") {
		ready.Data = []byte(beginCall)
	}
	if ready.Data = append(ready.Data, metered(string(file.Data))...); c != nil {
		c.files.Store(file, ready)
	}
	return ready
}

// prepared returns a copy of c whose templates report to r and to a meter.
func (r *run) prepared(c *helm.Chart) *helm.Chart {
	copied, folder := *c, c.ChartFullPath()
	copied.Templates = nil
	for _, file := range c.Templates {
		name := path.Join(folder, file.Name)
		if r.skipped[name] {
			copied.Templates = append(copied.Templates, &common.File{Name: file.Name})
			file = &common.File{Name: path.Join(path.Dir(file.Name), "_skipped-"+path.Base(file.Name)), Data: file.Data}
		} else if text, found := r.replaced[name]; found {
			file = &common.File{Name: file.Name, Data: []byte(text)}
		}
		copied.Templates = append(copied.Templates, r.cache.prepare(file))
	}
	copied.SetDependencies()
	for _, subchart := range c.Dependencies() {
		copied.AddDependency(r.prepared(subchart))
	}
	return &copied
}

func (r *run) render(ctx context.Context, c *helm.Chart, top common.Values, functions gotemplate.FuncMap) (map[string]string, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	m := newMeter(ctx, r.limits)
	maps.Copy(functions, m.functions())
	functions["crd2sdkBegin"] = r.begin
	var (
		manifests map[string]string
		err       error
	)
	done := make(chan struct{})
	go func() {
		defer close(done)
		manifests, err = engine.Engine{CustomTemplateFuncs: functions}.RenderWithContext(ctx, r.prepared(c), top)
	}()
	// The meter ends the goroutine at its next step. One slow function must not hold up the caller until then.
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(r.limits.time + time.Second):
		return nil, &LimitError{Template: r.template(), Cause: r.limits.tooSlow()}
	case <-done:
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case m.exceeded != "":
		return nil, &LimitError{Template: r.template(), Line: lineIn(r.template(), err), Cause: m.exceeded, ofMemory: m.outOfMemory}
	case err != nil:
		return nil, errors.New(errorText(err))
	}
	maps.DeleteFunc(manifests, func(path, _ string) bool { return strings.HasSuffix(path, "NOTES.txt") })
	return manifests, nil
}

// lineIn returns the first line of a template that Helm's error names, or 0.
func lineIn(template string, err error) (line int) {
	if at := regexp.MustCompile(regexp.QuoteMeta(template) + `:(\d+)`).FindStringSubmatch(errorText(err)); at != nil {
		line, _ = strconv.Atoi(at[1])
	}
	return line
}

// column follows a line in Helm's messages. The inserted calls have moved it.
var column = regexp.MustCompile(`(/templates/[^\s:"]+:\d+):\d+`)

func errorText(err error) string {
	if err == nil {
		return ""
	}
	return column.ReplaceAllString(unmetered.Replace(err.Error()), "$1")
}
