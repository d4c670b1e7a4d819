package compat_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/compat"
	"github.com/crd2sdk/crd2sdk/gen/config"
)

var update = flag.Bool("update", false, "rewrite the expected reports")

func compare(t *testing.T, before, after string) *compat.Report {
	t.Helper()
	return compareFor(t, compat.Policy{}, before, after)
}

// compareFor takes the old API through its text form, as a lock does.
func compareFor(t *testing.T, policy compat.Policy, before, after string) *compat.Report {
	t.Helper()
	load := func(input string, options gen.Options) *gen.SDK {
		cfg := &config.Config{Name: "widgets"}
		cfg.SetInput(input)
		sdk, err := gen.Load(t.Context(), cfg, options)
		if err != nil {
			t.Fatal(err)
		}
		return sdk
	}
	old := load(before, gen.Options{})
	var stored compat.API
	text, err := compat.APIOf(old.Package).MarshalText()
	if err := errors.Join(err, stored.UnmarshalText(text)); err != nil {
		t.Fatal(err)
	}
	return policy.Compare(&stored, compat.APIOf(load(after, gen.Options{Names: old.Names}).Package))
}

// TestPolicies takes the inputs of some cases again, for other users.
func TestPolicies(t *testing.T) {
	only := func(outputs ...string) compat.Policy { return compat.Policy{Outputs: outputs} }
	accept := func(rule compat.Rule, path string) compat.Policy {
		return compat.Policy{Accepted: []compat.Acceptance{{Rule: rule, Path: path}}}
	}
	for _, c := range []struct {
		name   string
		policy compat.Policy
		step   compat.Step
		want   string
	}{
		{"core-lost", only("nodejs", "terraform"), compat.Minor, "1 change, 0 breaking"},
		{"core-lost", only("python"), compat.Major, "PYTHON_NAME_REMOVED"},
		{"optional", only("nodejs", "python", "terraform"), compat.Minor, "size: is now optional\n"},
		{"status-optional", only("nodejs"), compat.Major, "2 changes, 2 breaking"},
		{"status-optional", only("terraform"), compat.None, "No changes."},
		{"reference-split", only("nodejs"), compat.Minor, "1 change, 0 breaking"},
		{"reference-widened", only("nodejs"), compat.Major, "REFERENCE_CHANGED"},
		{"reference-lost", only("terraform"), compat.Major, "REFERENCE_CHANGED"},
		{"enum", only("nodejs"), compat.Major, "TYPESCRIPT_NAME_REMOVED example.com/v1/Widget.spec.shape"},
		{"enum", only("terraform"), compat.Major, "VALIDATION_RELAXED    example.com/v1/Widget.spec.shape"},
		{"other-languages", only("go"), compat.Minor, "1 change, 0 breaking"},
		{"type-widened", only("nodejs", "python", "terraform"), compat.Minor, "3 changes, 0 breaking"},
		{"enum-list-widened", only("nodejs"), compat.Major, "TYPESCRIPT_NAME_REMOVED example.com/v1/Widget.spec.tags"},
		{"field-removed", only("docs"), compat.Major, "FIELD_REMOVED"},
		{"shared-split", only("go", "schema"), compat.Minor, "SCHEMA_TYPE_RENAMED"},
		{"optional", accept(compat.FieldOptional, ""), compat.Minor, "accepted FIELD_OPTIONAL"},
		{"optional", accept(compat.FieldOptional, "example.com/v1/Widget"), compat.Minor, "accepted FIELD_OPTIONAL"},
		{"optional", accept(compat.FieldOptional, "example.com/v1/Widget.spec.siz"), compat.Major, "breaking FIELD_OPTIONAL"},
		{"shared-changed", accept(compat.FieldRemoved, "example.com/v1/Widget.spec.in"), compat.Major, "accepted FIELD_REMOVED         example.com/v1/Widget.spec.in.port: removed\n"},
	} {
		archive, err := txtar.ParseFile("testdata/" + c.name + ".txtar")
		if err != nil {
			t.Fatal(err)
		}
		dir := unpack(t, archive)
		if report := compareFor(t, c.policy, dir+"/old", dir+"/new"); report.Step != c.step || !strings.Contains(string(report.Text()), c.want) {
			t.Errorf("%s for %v: want a %s step and %q, got\n%s", c.name, c.policy, c.step, c.want, report.Text())
		}
	}
}

// TestCases runs testdata/*.txtar: the inputs old/ and new/, and last the report as text.
func TestCases(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	var all strings.Builder
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		want := &archive.Files[len(archive.Files)-1]
		t.Run(filepath.Base(path), func(t *testing.T) {
			dir := unpack(t, archive)
			got := compare(t, dir+"/old", dir+"/new").Text()
			if *update {
				want.Data = got
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if diff := cmp.Diff(string(want.Data), string(got)); diff != "" {
				t.Error(diff)
			}
			if same := compare(t, dir+"/new", dir+"/new"); len(same.Findings) > 0 || same.Step != compat.None {
				t.Errorf("an input differs from itself:\n%s", same.Text())
			}
		})
		all.Write(want.Data)
	}

	manual, err := os.ReadFile("../../docs/diff.md")
	if err != nil {
		t.Fatal(err)
	}
	// TestPolicies has the rules that never show beside Go, or without the schema.
	fmt.Fprintf(&all, " %s %s ", compat.PythonNameRemoved, compat.SchemaTypeRenamed)
	for _, rule := range compat.Rules() {
		if !strings.Contains(all.String(), " "+string(rule)+" ") || !strings.Contains(string(manual), "`"+string(rule)+"`") {
			t.Errorf("%s needs a case and a line in docs/diff.md", rule)
		}
	}
}

func unpack(t *testing.T, archive *txtar.Archive) string {
	dir := t.TempDir()
	files, err := txtar.FS(archive)
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

var sample = &compat.Report{Step: compat.Major, Findings: []compat.Finding{
	{Rule: compat.FieldRemoved, Breaking: true, Path: "a.io/v1/A.spec[\"`<b>\"]", Message: "removed", Also: []string{"a.io/v1/B.spec.b"}},
	{Rule: compat.ValueAdded, Path: "values.c", Message: "added: string"},
}}

func TestMarkdown(t *testing.T) {
	want := "2 changes, 1 breaking. Advised version step: **major**.\n\n" +
		"### Breaking changes\n\n- `a.io/v1/A.spec[\"'<b>\"]`: removed; also at `a.io/v1/B.spec.b` (`FIELD_REMOVED`)\n\n" +
		"### Additions\n\n- `values.c`: added: string (`VALUE_ADDED`)\n"
	if diff := cmp.Diff(want, string(sample.Markdown())); diff != "" {
		t.Error(diff)
	}
}

func TestMarkdownFitsAPullRequest(t *testing.T) {
	var huge compat.Report
	for _, rule := range compat.Rules() {
		for i := range 500 {
			huge.Findings = append(huge.Findings, compat.Finding{Rule: rule, Breaking: rule.Step() == compat.Major, Path: fmt.Sprint("values.key", i), Message: "changed"})
		}
	}
	got := string(huge.Markdown())
	if cut := regexp.MustCompile(`- and \d+ more`).FindAllString(got, -1); len(got) > 65536 || len(cut) != 3 || strings.Count(got, "<details>") != 2 {
		t.Errorf("%d characters, cut at %q", len(got), cut)
	}
}

func TestJSON(t *testing.T) {
	var got struct {
		Breaking bool
		Step     string
		Findings []compat.Finding
	}
	if err := json.Unmarshal(sample.JSON(), &got); err != nil || !got.Breaking || got.Step != "major" || !cmp.Equal(got.Findings, sample.Findings) {
		t.Errorf("got %+v, %v", got, err)
	}
	if empty := string((&compat.Report{}).JSON()); !strings.Contains(empty, `"findings": []`) {
		t.Errorf("an empty report has no list: %s", empty)
	}
}

func TestNext(t *testing.T) {
	for version, want := range map[string][4]string{
		"1.2.3":      {"1.2.3", "1.2.4", "1.3.0", "2.0.0"},
		"0.2.3":      {"0.2.3", "0.2.4", "0.3.0", "0.3.0"},
		"2.0.0-rc.1": {"2.0.0-rc.1", "2.0.0", "2.0.0", "2.0.0"},
		"1.3.0-rc.1": {"1.3.0-rc.1", "1.3.0", "1.3.0", "2.0.0"},
		"1.2.3-rc.1": {"1.2.3-rc.1", "1.2.3", "1.3.0", "2.0.0"},
		"0.3.0-rc.1": {"0.3.0-rc.1", "0.3.0", "0.3.0", "0.3.0"},
	} {
		for step := compat.None; step <= compat.Major; step++ {
			if got, err := step.Next(version); got != want[step] || err != nil {
				t.Errorf("a %s step from %s gives %s, %v; want %s", step, version, got, err, want[step])
			}
		}
	}
	if _, err := compat.Minor.Next("latest"); err == nil {
		t.Error("a word was taken for a version")
	}
}

func TestHistory(t *testing.T) {
	corpus := os.Getenv("CORPUS")
	if corpus == "" {
		t.Skip("CORPUS is not set")
	}
	for _, step := range []struct {
		before, after string
		want          []string
	}{
		{"cert-manager-1.5/chart", "cert-manager-1.15/chart", []string{
			"VERSION_REMOVED cert-manager.io/v1alpha2", "VERSION_REMOVED cert-manager.io/v1alpha3", "VERSION_REMOVED acme.cert-manager.io/v1beta1",
			"DEPRECATED values.installCRDs", "VALUE_ADDED values.crds",
		}},
		{"cert-manager-1.15/chart", "cert-manager/chart", []string{"VALUE_ADDED values.imageRegistry", "VALUE_REMOVED values.prometheus.servicemonitor.targetPort"}},
		{"traefik-2.2/crds", "traefik/crds", []string{"KIND_REMOVED traefik.containo.us/IngressRoute", "KIND_ADDED traefik.io/IngressRoute"}},
	} {
		report := compare(t, filepath.Join(corpus, step.before), filepath.Join(corpus, step.after))
		var got []string
		breaking := 0
		for _, f := range report.Findings {
			if got = append(got, string(f.Rule)+" "+f.Path); f.Breaking {
				breaking++
			}
		}
		t.Logf("%s to %s: %d findings, %d breaking", step.before, step.after, len(got), breaking)
		for _, want := range step.want {
			if !slices.Contains(got, want) {
				t.Errorf("%s to %s: no %s", step.before, step.after, want)
			}
		}
		if breaking > 20 || len(got) > 150 {
			t.Errorf("%s to %s is too long to read:\n%s", step.before, step.after, report.Text())
		}
	}
}
