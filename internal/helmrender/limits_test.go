package helmrender

import (
	"context"
	"errors"
	"maps"
	"runtime"
	"strings"
	"testing"
	"text/template/parse"
	"time"

	"github.com/google/go-cmp/cmp"
	"helm.sh/helm/v4/pkg/chart/common"
	helm "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/engine"
)

func chartOf(t *testing.T, template string) (*helm.Chart, common.Values) {
	t.Helper()
	c := &helm.Chart{
		Metadata:  &helm.Metadata{Name: "demo", Version: "1.0.0", APIVersion: "v2"},
		Templates: []*common.File{{Name: "templates/a.yaml", Data: []byte(template)}},
		Values:    table{"self": "{{ tpl .Values.self . }}", "loop": "{{ range 99999999999 }}{{ end }}", "text": " {{- .Chart.Name -}} "},
	}
	top, err := Cluster{}.top(c, nil)
	if err != nil {
		t.Fatal(err)
	}
	return c, top
}

func TestMeteringChangesNoOutput(t *testing.T) {
	for _, template := range []string{
		"a \n{{- range $i, $x := until 2 -}} \n b {{ else }}c{{ end }} {{range 2}} d {{end}}",
		` {{- $a := "}} range" }} {{ $a = print $a '"' -1 -}} {{ $a }} {{/* tpl " */}} {{- /* }} {{ range */ -}} e`,
		"{{ define `x` }} {{ . }} {{ end }} {{- template `x` 1 }} {{ if false }} {{- else if include `x` 2 }} f {{ end }}",
		`[{{ tpl .Values.text . }}{{ tpl (dict "a" (.Values).text).a $ | upper }}{{ . | tpl "{{ 1 }}" }}{{ tpl (tpl "{{ .Values.text }}" .) . }}]`,
		`{{ seq 3 }} {{ "aba" | replace "a" "cc" }} {{ seq 5 -2 1 }} {{ untilStep 0 6 2 }} {{ repeat 2 "a" }} {{ "a\nb" | nindent 2 }} {{ indent 1 "c" }} {{ until -2 }} {{ print 1 2 "a" nil .Values.none }} {{ printf "%s %d" .Values.none 1 }} {{ cat 1 nil "a" }}`,
		"{{ range\n  list 1 2\n}}{{ . }}{{ break }}{{ end }}{{ tpl `` . }}",
	} {
		c, top := chartOf(t, template)
		want, wantErr := engine.Render(c, top)
		got, err := Render(c, nil)
		if diff := cmp.Diff(want, got); diff != "" || err != nil || wantErr != nil {
			t.Errorf("%s: %v, %v\n%s", template, err, wantErr, diff)
		}
	}
}

func TestLimits(t *testing.T) {
	few := limits{time: time.Minute, memory: 1 << 30, steps: 1000}
	for _, c := range []struct {
		template, want string
		limits         limits
	}{
		{"{{ range until 100000 }}{{ range until 100000 }}{{ end }}{{ end }}", "steps", few},
		{"{{ tpl .Values.loop . }}", "steps", few},
		{`{{ define "x" }}{{ if lt . 60 }}{{ template "x" add1 . }}{{ template "x" add1 . }}{{ end }}{{ end }}{{ template "x" 0 }}`, "steps", few},
		{"{{ tpl .Values.self . }}", "tpl is nested deeper", few},
		{"{{ until 99999999999 }}", "longer than", few},
		{`{{ $s := repeat 45000 "a" }}{{ replace "a" $s $s }}`, "longer than", few},
		{"{{ untilStep 0 -99999999999 -1 }}", "longer than", few},
		{"{{ seq 99999999999 }}", "longer than", few},
		{`{{ repeat 99999999999 "a" }}`, "longer than", few},
		{`{{ nindent 99999999999 "a" }}`, "longer than", few},
		{"{{ randAlpha 99999999999 }}", "longer than", few},
		{`{{ $s := "a" }}{{ range 29 }}{{ $s = print $s $s }}{{ end }}`, "longer than", few},
		{`{{ $s := repeat 1000000 "a" }}{{ range 400 }}{{ $s }}{{ end }}`, "memory", limits{time: time.Minute, memory: 8 << 20, steps: 1000}},
		{"{{ range 99999999999 }}{{ end }}", "longer than the limit of 20ms", limits{time: 20 * time.Millisecond, memory: 1 << 30, steps: 1 << 30}},
	} {
		chart, top := chartOf(t, "\n"+c.template)
		_, err := (&run{limits: c.limits}).render(t.Context(), chart, top, fixedFunctions())
		stopped, ok := errors.AsType[*LimitError](err)
		if !ok || !strings.Contains(stopped.Cause, c.want) || stopped.Template != "demo/templates/a.yaml" || stopped.Line != 2 {
			t.Errorf("%s: got %#v, want %q on line 2", c.template, err, c.want)
		}
	}
}

func TestTheMemoryOfOtherWorkDoesNotCount(t *testing.T) {
	// Each call of grow keeps memory: for the whole test if it is other work's, or else for the rendering.
	for _, own := range []bool{false, true} {
		var kept []byte
		tries := 0
		grow := func() string {
			if own || tries == 1 {
				kept = make([]byte, 64<<20)
			}
			time.Sleep(2 * time.Millisecond) // The meter looks once in a millisecond.
			return ""
		}
		runtime.GC()
		err := againIfCrowded(func() error {
			tries++
			c, top := chartOf(t, "{{ grow }}{{ range 1 }}{{ end }}")
			_, err := (&run{limits: limits{time: time.Minute, memory: 8 << 20, steps: 1000}}).render(t.Context(), c, top, map[string]any{"grow": grow})
			if own {
				kept = nil
			}
			return err
		})
		if _, stopped := errors.AsType[*LimitError](err); stopped != own || !own && err != nil || tries != 2 {
			t.Errorf("with its own memory %v: %v after %d tries, and %d bytes kept", own, err, tries, len(kept))
		}
	}
}

func TestAnInterruptDoesNotWaitForASlowFunction(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	c, top := chartOf(t, "{{ slow }}")
	functions := map[string]any{"slow": func() string { interrupt(); <-t.Context().Done(); return "" }}
	if _, err := (&run{limits: defaultLimits}).render(ctx, c, top, functions); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestNotInHelm3(t *testing.T) {
	got := maps.Collect(NotInHelm3("mustToYaml {{/* mustToYaml */}}\n{{ .mustToYaml \"mustToYaml\" | mustToJson }}\n{{ if false }}{{ .|mustToYaml}}\n{{ (durationDays .) }}{{ end }}"))
	if diff := cmp.Diff(map[int]string{3: "mustToYaml", 4: "durationDays"}, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzMeteredTextParsesAsBefore(f *testing.F) {
	for _, seed := range []string{`{{- range $i, $x := . -}} a {{ end }}`, `{{ $a := tpl (print "}}").b . }}{{ $a = 1 }}`, `{{ template "a" }}{{/* b */}}`} {
		f.Add(seed)
	}
	parses := func(text string) bool {
		tree := parse.New("t")
		tree.Mode = parse.SkipFuncCheck
		_, err := tree.Parse(text, "", "", map[string]*parse.Tree{})
		return err == nil
	}
	f.Fuzz(func(t *testing.T, text string) {
		quiet, _ := muted("kind: A\n"+text+"\n---\n"+crdKind, 2)
		if changed := metered(text); parses(text) && (!parses(changed) || !parses(quiet)) {
			t.Errorf("%q became %q and %q", text, changed, quiet)
		}
	})
}
