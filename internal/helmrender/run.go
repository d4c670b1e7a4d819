package helmrender

import (
	"context"
	"errors"
	"maps"
	"path"
	"regexp"
	"strconv"
	"strings"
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

// prepared returns a copy of c whose templates report to r and to a meter.
func (r *run) prepared(c *helm.Chart) *helm.Chart {
	copied := *c
	copied.Templates = nil
	for _, file := range c.Templates {
		name, text := file.Name, metered(string(file.Data))
		if r.skipped[path.Join(c.ChartFullPath(), name)] {
			copied.Templates = append(copied.Templates, &common.File{Name: name})
			name = path.Join(path.Dir(name), "_skipped-"+path.Base(name))
		} else if !strings.HasPrefix(path.Base(name), "_") {
			text = beginCall + text
		}
		copied.Templates = append(copied.Templates, &common.File{Name: name, Data: []byte(text)})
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
		stopped := &LimitError{Template: r.template(), Cause: m.exceeded}
		if at := regexp.MustCompile(regexp.QuoteMeta(stopped.Template) + `:(\d+)`).FindStringSubmatch(errorText(err)); at != nil {
			stopped.Line, _ = strconv.Atoi(at[1])
		}
		return nil, stopped
	case err != nil:
		return nil, errors.New(errorText(err))
	}
	maps.DeleteFunc(manifests, func(path, _ string) bool { return strings.HasSuffix(path, "NOTES.txt") })
	return manifests, nil
}

// column follows a line in Helm's messages. The inserted calls have moved it.
var column = regexp.MustCompile(`(/templates/[^\s:"]+:\d+):\d+`)

func errorText(err error) string {
	if err == nil {
		return ""
	}
	return column.ReplaceAllString(unmetered.Replace(err.Error()), "$1")
}
