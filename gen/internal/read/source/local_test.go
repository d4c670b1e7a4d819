package source

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/internal/lock"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

func TestFolderHoldsManifestsButNoOutput(t *testing.T) {
	r, dir := newReader(t, config.Chart{})
	r.Config.Go.Out, r.Config.Schema.Out = "sdk", "schema.json"
	write(t, dir, map[string]string{
		"a.yaml": "a: 1\n", "sub/b.YML": "", "sub/c.json": "", "README.md": "", "._a.yaml": "", ".git/d.yaml": "",
		"sdk/crds.yaml": "", "schema.json": "", config.FileName: "",
	})
	in, err := r.Read(t.Context(), dir)
	if err != nil || !slices.Equal(in.names, []string{"a.yaml", "sub/b.YML", "sub/c.json"}) || in.Source != "." {
		t.Fatalf("got %+v, %v", in, err)
	}
	for text, same := range map[string]bool{"a: 1\r\n": true, "a: 2\n": false} {
		write(t, dir, map[string]string{"a.yaml": text})
		if again, err := r.Read(t.Context(), "."); err != nil || (again.Digest() == in.Digest()) != same {
			t.Errorf("%q: want the same digest to be %v (%v)", text, same, err)
		}
	}
}

func TestBadPaths(t *testing.T) {
	r, dir := newReader(t, config.Chart{})
	write(t, dir, map[string]string{"empty/README.md": "", "chart/Chart.yaml": "", "huge.yaml": ""})
	if err := os.Truncate(filepath.Join(dir, "huge.yaml"), yamldoc.MaxBytes+1); err != nil {
		t.Fatal(err)
	}
	for ref, want := range map[string]string{
		"gone.yaml": "gone.yaml: no such file",
		"empty":     "empty: the folder holds no .yaml",
		"chart":     "chart: this is a Helm chart",
		"huge.yaml": "huge.yaml: larger than the limit of 256 MiB",
	} {
		_, err := r.Read(t.Context(), ref)
		wantError(t, err, want)
	}
}

func TestBadCharts(t *testing.T) {
	r, dir := newReader(t, config.Chart{})
	good := packaged(t, "Chart.yaml", chartYAML("1.0.0"))
	write(t, dir, map[string]string{
		"cut.tgz": good[:len(good)/2], "page.tgz": "<!DOCTYPE html><html>", "values.yaml": "a: 1", "empty.tgz": "",
		"escape.tgz":      packaged(t, "../../Chart.yaml", chartYAML("1.0.0")),
		"tabs/Chart.yaml": chartYAML("1.0.0"), "tabs/values.yaml": "a:\n  b: 1\n\tc: 2\n",
		"parent/Chart.yaml":   chartYAML("1.0.0") + "dependencies: [{name: sub, version: 1.0.0}]\n",
		"nameless/Chart.yaml": "version: 1.0.0\n",
	})
	for ref, want := range map[string]string{
		"cut.tgz":     "cut.tgz: corrupt or unusable chart archive",
		"page.tgz":    "page.tgz: this is an HTML page",
		"values.yaml": "values.yaml: not a chart archive",
		"empty.tgz":   "empty.tgz: not a chart archive",
		"escape.tgz":  "parent directory",
		"tabs":        "tabs/values.yaml:3: invalid YAML: a tab",
		"parent":      "parent/Chart.yaml: charts/ lacks the dependencies sub; run `helm dependency build`",
		"nameless":    "nameless: validation: chart.metadata.name is required",
		".":           "the folder has no Chart.yaml",
		"gone":        "gone: no such file or directory; a chart is",
	} {
		r.Config.Chart.Ref = ref
		_, err := r.Chart(t.Context())
		wantError(t, err, want)
	}
}

func TestLockPinsAnArchiveButFollowsAFolder(t *testing.T) {
	r, dir := newReader(t, config.Chart{})
	release := func(version, values string) {
		write(t, dir, map[string]string{
			"demo.tgz":        packaged(t, "Chart.yaml", chartYAML(version), "values.yaml", values),
			"demo/Chart.yaml": chartYAML(version), "demo/values.yaml": values,
		})
	}
	for _, ref := range []string{"demo", "demo.tgz"} {
		release("1.0.0", "a: 1")
		r.Config.Chart.Ref, r.Lock = ref, nil
		first, err := r.Chart(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		r.Lock = &lock.Lock{Chart: first.Locked}
		release("1.0.0", "a: 2")
		if _, err = r.Chart(t.Context()); ref == "demo.tgz" {
			wantError(t, err, "1.0.0 has changed since it was locked")
		} else if err != nil {
			t.Error(err)
		}
		release("1.0.1", "a: 2")
		if _, err := r.Chart(t.Context()); err != nil {
			t.Error(err)
		}
	}
}

func TestChartInAModuleThatAnotherFolderRequires(t *testing.T) {
	t.Setenv("GOPROXY", "off")
	repo := serve(t, func(_ http.ResponseWriter, request *http.Request) {
		t.Errorf("asked the repository for %s", request.URL)
	})
	r, dir := newReader(t, config.Chart{Module: "example.com/operator", Ref: "deploy/chart", Repo: withUser(repo, "me:hunter2"), Version: "v1.2.3"})
	write(t, dir, map[string]string{
		".git/HEAD": "", "go.mod": "module example.com/root\n",
		"tests/go.mod":    "module example.com/tests\ngo 1.26\nrequire example.com/operator v1.2.3\nreplace example.com/operator => ../operator\n",
		"operator/go.mod": "module example.com/operator\n", "operator/deploy/chart/Chart.yaml": chartYAML("v0.0.0"),
	})
	chart, err := r.Chart(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	got := strings.Join([]string{chart.Repo, chart.Ref, chart.Chart.Metadata.Version, chart.Chart.Metadata.AppVersion, chart.Locked.Source}, " ")
	if want := repo + " demo v1.2.3 v1.2.3 example.com/operator@v1.2.3/deploy/chart"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}

	r.Config.Chart.Repo = ""
	_, err = r.Chart(t.Context())
	wantError(t, err, "chart.version is v1.2.3, but example.com/operator@v1.2.3/deploy/chart is version v0.0.0")
	r.Config.Chart.Module = "example.com/other"
	_, err = r.Chart(t.Context())
	wantError(t, err, "requires example.com/other")
}
