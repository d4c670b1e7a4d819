package gen_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
)

// put writes files below the working directory. Content that starts with "-> " makes a link.
func put(t *testing.T, files map[string]string) {
	t.Helper()
	for name, content := range files {
		check(t, os.MkdirAll(filepath.Dir(name), 0o777))
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			check(t, os.Symlink(target, name))
		} else {
			check(t, os.WriteFile(name, []byte(content), 0o666))
		}
	}
}

// inRepository enters a repository that is a chart, with secrets in and around it and one template that reads files.
func inRepository(t *testing.T, template string) *config.Config {
	t.Chdir(t.TempDir())
	put(t, map[string]string{
		"home/id_rsa": "CANARY", "repo/.git/config": "CANARY", "repo/elsewhere/notes.txt": "beside the chart",
		"repo/chart/Chart.yaml":  "{apiVersion: v2, name: demo, version: 1.0.0}",
		"repo/chart/values.yaml": "file: files/config.txt",
		"repo/chart/.env":        "CANARY", "repo/chart/files/.git/config": "CANARY", "repo/chart/production.yaml": "password: CANARY",
		"repo/chart/files/key": "-> ../../../home/id_rsa", "repo/chart/files/env": "-> ../.env", "repo/chart/linked": "-> ../elsewhere",
		"repo/chart/LICENSE": "must be passed on", "repo/chart/values-staging.yaml": "password: CANARY",
		"repo/chart/README.md": "unneeded", "repo/chart/files/config.txt": "needed",
		"repo/chart/templates/t.yaml":   "kind: ConfigMap\ndata: {a: '" + template + "'}",
		"repo/chart/" + config.FileName: "name: demo\nchart: {ref: ., values: [production.yaml]}\ngo: {out: sdk, module: example.com/sdk}\nterraform: {out: tf}",
	})
	t.Chdir("repo/chart")
	cfg, err := config.Load(config.FileName)
	check(t, err)
	return cfg
}

func TestAnEmbeddedChartHasOnlyWhatItNeeds(t *testing.T) {
	for template, want := range map[string][]string{
		``:                                    nil,
		`{{ .Files.Get "files/config.txt" }}`: {"files/config.txt"},
		`{{ .Files.Get .Values.file }}`:       {"README.md", "files/config.txt"},
		`{{ len (.Files.Glob "linked/*") }}`:  {"linked/notes.txt"},
	} {
		t.Run(template, func(t *testing.T) {
			cfg := inRepository(t, template)
			result, err := gen.Generate(t.Context(), cfg, gen.Options{})
			check(t, err)
			want = append(want, "Chart.yaml", "LICENSE", "templates/t.yaml", "values.yaml")
			slices.Sort(want)

			archives, _ := filepath.Glob("*/*/*/*.tgz")
			if len(archives) != 2 {
				t.Fatalf("the archives are %v", archives)
			}
			for _, archive := range archives {
				c, err := loader.Load(archive)
				check(t, err)
				var got []string
				for _, file := range c.Raw {
					if got = append(got, file.Name); bytes.Contains(file.Data, []byte("CANARY")) {
						t.Errorf("%s holds a secret", file.Name)
					}
				}
				if diff := cmp.Diff(want, got); diff != "" {
					t.Error(diff)
				}
			}
			readme, err := os.ReadFile("sdk/README.md")
			check(t, err)
			if list := "- `" + strings.Join(want, "`\n- `") + "`\n"; !slices.Equal(result.Package.Embedded, want) || !bytes.HasSuffix(readme, []byte(list)) {
				t.Errorf("the SDK lists %v, and its README is\n%s", result.Package.Embedded, readme)
			}

			// The SDK and its lock are in the chart's folder now.
			again, err := gen.Check(t.Context(), cfg, gen.Options{})
			if check(t, err); again.Changes.Stale() {
				t.Errorf("a second run differs: %+v", again.Changes)
			}
		})
	}
}

func TestAChartThatWouldShipAPrivateFileIsRefused(t *testing.T) {
	for template, want := range map[string]string{
		`{{ len (.Files.Glob "files/k*") }}`: "files/key: the chart's templates read this file, so the SDK's copy of the chart would need it, but it is a link out of the repository",
		`{{ len (.Files.Glob "files/e*") }}`: "but it is hidden",
		`{{ .Files.Get "production.yaml" }}`: "but it is a values file of this run",
	} {
		t.Run(template, func(t *testing.T) {
			_, err := gen.Generate(t.Context(), inRepository(t, template), gen.Options{})
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
			if _, err := os.Stat("sdk"); err == nil {
				t.Error("the SDK was written")
			}
		})
	}
}

func TestASchemaReachesNothingOutsideTheChart(t *testing.T) {
	cfg := inRepository(t, "")
	put(t, map[string]string{
		"../../home/schema.json": `{"type": "string", "description": "CANARY"}`, "link.json": "-> ../../home/schema.json",
		"flawed.json":        `{"type": "int"}`,
		"values.schema.json": `{"properties": {"a": {"$ref": "link.json"}, "b": {"$ref": "flawed.json"}, "c": {"$ref": "flawed.json#/gone"}}}`,
	})
	result, err := gen.Generate(t.Context(), cfg, gen.Options{})
	check(t, err)
	for _, want := range []string{"link.json, which is a link out of the repository", "it is passed over", "leads nowhere, so this value is left open"} {
		if said := fmt.Sprint(result.Warnings); !strings.Contains(said, want) {
			t.Errorf("no warning says %q: %s", want, said)
		}
	}
}
