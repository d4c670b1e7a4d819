package config

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestParseReportsEveryProblemWithItsPosition(t *testing.T) {
	for name, test := range map[string]struct{ text, want string }{
		"misspelt keys": {"namr: a\nchart:\n  ref: c\n  repository: https://example.com\n  versiom: 1.0.0\ngo-out: sdk\nzebra: 1\n", `
c.yaml:1:1: unknown key "namr"; did you mean "name"?
c.yaml:4:3: unknown key "chart.repository"; did you mean "repo"?
c.yaml:5:3: unknown key "chart.versiom"; did you mean "version"?
c.yaml:6:1: unknown key "go-out"; did you mean "out" under "go"?
c.yaml:7:1: unknown key "zebra"; the keys here are bump, chart, crds, docs, go, jsonschema, name, nodejs, overrides, package, python, readiness, references, schema, select, terraform, upstream, version`},
		"wrong shapes": {"name: [a]\ncrds: folder\ngo: sdk\n", `
c.yaml:1:7: name must be text
c.yaml:2:7: crds must be a list, with each item on a line that starts with "- "
c.yaml:3:5: go must be a mapping with the keys module, out`},
		"wrong values": {"name: 2fast\nversion: 1.0\ncrds: ['ftp://me:secret@example.com/a', '-', '-']\nchart:\n  ref: c\n  set: [secret]\n  constraint: soon\n", `
c.yaml:1:7: name "2fast" must start with a letter, and hold only letters and digits joined by "-", "_" or "."
c.yaml:2:10: version "1.0" is not a semantic version such as 1.2.3
c.yaml:3:8: crds[0] must start with https:// or http:// or oci://
c.yaml:3:46: crds[2] names standard input, which can be read only once
c.yaml:6:9: chart.set[0] must be of the form key=value
c.yaml:7:15: chart.constraint "soon" is neither a version such as 1.2.3 nor a range such as "~1.2"`},
		"keys that need others": {"name: a\ncrds: [x]\ngo:\n  module: example.com/a\noverrides:\n  - path: A.spec\nreferences:\n  - path: A.spec.ref\n", `
c.yaml:4:11: go.module needs go.out
c.yaml:6:5: overrides[0] changes nothing: set name, field or type
c.yaml:8:5: references[0].kinds is required`},
		"one place for two outputs": {"name: a\ncrds: [x]\ngo: {out: sdk}\nnodejs: {out: ./sdk/}\n", `
c.yaml:4:15: nodejs.out is the same place as go.out; give each output its own`},
		"a list whose SDKs collide": {"crds: [x]\ngo: {out: sdk}\nsdks:\n  - name: a\n  - name: b\n  - {name: B, go: {out: other}}\n", `
c.yaml:2:11: a and b have the same go.out; give each its own, as with {name}
c.yaml:6:12: b and B have the same name; give each its own`},
		"a malformed list": {"name: a\ncrds: [x]\nsdks:\n  - b\n  - version: 1.0.0\n", `
c.yaml:1:7: name cannot be shared; give it to an entry of sdks
c.yaml:4:5: an entry of sdks must be a mapping with a name
c.yaml:5:5: name is required`},
		"what a release cannot have": {"name: a\ncrds: ['https://example.com/{version}']\npackage: {repository: 'https://me:secret@example.com', license: 'mine; all of it'}\n", `
c.yaml:2:8: crds[0] needs chart.ref or upstream.version
c.yaml:3:23: package.repository must be an https:// or http:// address with no credentials
c.yaml:3:65: package.license "mine; all of it" is not of the form of SPDX, such as Apache-2.0`},
		"empty":         {"# nothing\n", "\nc.yaml: name is required\nc.yaml: nothing to read: set chart.ref, crds or both"},
		"two documents": {"name: a\n---\nname: b\n", "\nc.yaml:3:1: a second YAML document; the configuration must be one"},
		"duplicate key": {"name: a\nname: b\n", "\nc.yaml:2:1: duplicate key \"name\", first at line 1"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Parse("c.yaml", []byte(test.text))
			if err == nil {
				t.Fatal("no error")
			}
			if diff := cmp.Diff(strings.TrimSpace(test.want), err.Error()); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestParseKeepsTextAndPositions(t *testing.T) {
	c, err := Parse("c.yaml", []byte("\ufeff---\r\nname: a\r\nchart: {ref: c, version: 1.10}\r\nselect:\r\noverrides:\r\n  - {path: values.a, name: A}\r\nreferences:\r\n  - path: A.b\r\n    kinds: [B]\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	got := []string{c.Chart.Version, c.Overrides[0].Pos.String(), c.References[0].Pos.String(), c.Pos("chart.repo").String()}
	if diff := cmp.Diff([]string{"1.10", "c.yaml:6:5", "c.yaml:8:5", "c.yaml:3:8"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestMessagesNameFlagsWhenThereIsNoFile(t *testing.T) {
	err := (&Config{Chart: Chart{Repo: "https://example.com"}}).Validate()
	want := "--name is required\n--repo needs --chart\nnothing to read: set --chart, --crds or both"
	if err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestIsRemote(t *testing.T) {
	const repo = "https://example.com"
	for _, test := range []struct {
		chart Chart
		want  bool
	}{
		{Chart{Ref: "chart"}, false},
		{Chart{Ref: "chart", Repo: repo}, true},
		{Chart{Ref: "./chart", Repo: repo}, false},
		{Chart{Ref: "chart-1.0.0.tgz", Repo: repo}, false},
		{Chart{Ref: "chart", Repo: repo, Module: "example.com/m"}, false},
		{Chart{Ref: "oci://example.com/chart"}, true},
	} {
		if got := test.chart.IsRemote(); got != test.want {
			t.Errorf("%+v: got %v", test.chart, got)
		}
	}
}

func TestAListSharesSettingsKeyByKey(t *testing.T) {
	all, err := ParseAll("c.yaml", []byte(`
chart: {repo: "https://example.com", set: [a=b]}
python: {out: "py/{name}", package: "acme_{name}"}
docs: {out: "docs/{name}"}
sdks:
  - {name: a-b, chart: {ref: x, set: [c=d]}, docs: null}
  - {name: c, crds: [x], python: {package: other}}
`))
	if err != nil {
		t.Fatal(err)
	}
	want := []*Config{
		{Name: "a-b", Chart: Chart{Ref: "x", Repo: "https://example.com", Set: []string{"c=d"}}, Python: Python{Out: "py/a-b", Package: "acme_a_b"}},
		{Name: "c", CRDs: []string{"x"}, Python: Python{Out: "py/c", Package: "other"}, Docs: Output{Out: "docs/c"}},
	}
	if !slices.EqualFunc(all, want, sameSettings) || all[0].LockFile() != "c.a-b.lock" {
		t.Errorf("got %+v and %+v", all[0], all[1])
	}
}
