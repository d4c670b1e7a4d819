package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDiff(t *testing.T) {
	const crd = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com},
  spec: {group: example.com, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true,
  schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}}}}}}}]}}`
	larger := strings.Replace(crd, "size:", "color: {type: string}, size:", 1)
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"small.yaml": crd, "large.yaml": larger, "broken.yaml": "a: [",
		"both.yaml":        crd + "\n---\n" + strings.NewReplacer("idget", "heel", "example.com", "example.org").Replace(crd),
		"chart/Chart.yaml": "{apiVersion: v2, name: widgets, version: 1.0.0}", "chart/crds/widget.yaml": crd,
	} {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		args           string
		exitCode       int
		stdout, stderr string
	}{
		{"small.yaml small.yaml", 0, "No changes.", ""},
		{"small.yaml -", 0, "FIELD_ADDED", ""},
		{"small.yaml chart --set a=b", 1, "CHART_ADDED", ""},
		{"large.yaml small.yaml", 1, "example.com/v1/Widget.spec.color: removed", ""},
		{"large.yaml small.yaml --format json", 1, `"step": "major"`, ""},
		{"large.yaml small.yaml --format markdown", 1, "### Breaking changes", ""},
		{"large.yaml small.yaml --format xml", 2, "", `unknown format "xml"`},
		{"both.yaml large.yaml", 1, "example.org/Wheel: removed", ""},
		{"both.yaml large.yaml --group example.com", 0, "1 change, 0 breaking", ""},
		{"both.yaml large.yaml --kind Widget,Wheel", 1, "example.org/Wheel: removed", ""},
		{"both.yaml large.yaml --kind Whel", 2, "", `no kind matches "Whel"`},
		{"small.yaml chart --outputs docs", 0, "CHART_ADDED", ""},
		{"small.yaml chart --outputs rust", 2, "", `unknown output "rust"`},
		{"broken.yaml missing.yaml", 2, "", "broken.yaml:1"},
		{"broken.yaml missing.yaml", 2, "", "missing.yaml"},
		{"small.yaml", 2, "", "two arguments"},
		{"- -", 2, "", "standard input"},
	} {
		var stdout, stderr strings.Builder
		exitCode := run(t.Context(), strings.Fields("diff "+c.args), strings.NewReader(larger), &stdout, &stderr)
		if exitCode != c.exitCode || !strings.Contains(stdout.String(), c.stdout) || !strings.Contains(stderr.String(), c.stderr) ||
			(c.stdout == "") != (stdout.Len() == 0) {
			t.Errorf("diff %s: exit %d, output %q, messages %q", c.args, exitCode, &stdout, &stderr)
		}
	}
}
