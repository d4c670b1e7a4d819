package chart

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/internal/helmrender"
)

var (
	customAPI     = regexp.MustCompile(`(?m)^apiVersion: *["']?([a-z0-9-]+\.[a-z0-9.-]+/v\w+)`)
	topKind       = regexp.MustCompile(`(?m)^kind: *["']?(\w+)`)
	uninstallHook = regexp.MustCompile(`helm\.sh/hook["']?: *["']?[a-z, -]*(pre|post)-delete`)
)

// findObjects notes the chart's objects of custom kinds, and its uninstall hooks. It reads the rendering, and for
// those that are off by default the templates' own text.
func (r *Reading) findObjects(p *prober) {
	rendered := p.render(r.values).documents
	for _, node := range p.tree.All() {
		for _, t := range node.Chart.Templates {
			texts := strings.Split(string(t.Data), "\n---")
			for _, d := range rendered[path.Join(node.Chart.ChartFullPath(), t.Name)] {
				if !d.isCRD {
					texts = append(texts, d.text)
				}
			}
			for _, text := range texts {
				if strings.HasSuffix(t.Name, ".txt") || declaresCRD(text) {
					continue
				}
				if api := submatch(customAPI, "apiVersion:", text); api != "" && !helmrender.IsBuiltIn(api) {
					if kind := submatch(topKind, "kind:", text); kind != "" {
						r.holds = append(r.holds, kind+"."+path.Dir(api))
					}
				}
				if submatch(uninstallHook, "helm.sh/hook", text) != "" {
					r.uninstallHooks = append(r.uninstallHooks, strings.TrimPrefix(node.Dir+"/"+t.Name, p.tree.Dir+"/"))
				}
			}
		}
	}
	for _, list := range []*[]string{&r.holds, &r.uninstallHooks} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	// With no API at all, the provider would ask the cluster for them.
	r.apis = append(slices.DeleteFunc(p.askedAPIs(), func(api string) bool { return !helmrender.IsBuiltIn(api) }), "v1")
}

// submatch returns the first group of a pattern, which it tries only on lines that have a word. Templates can be megabytes long.
func submatch(pattern *regexp.Regexp, word, text string) string {
	for line := range strings.Lines(text) {
		if strings.Contains(line, word) {
			if m := pattern.FindStringSubmatch(line); m != nil {
				return m[1]
			}
		}
	}
	return ""
}
