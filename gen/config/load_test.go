package config

import (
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
