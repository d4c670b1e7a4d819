package gen_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/diag"
)

const demoChart = "apiVersion: v2\nname: demo\nversion: 1.0.0\n"

func definitionOf(plural string) string {
	return fmt.Sprintf("apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata:\n  name: %[1]s.example.test\n"+
		"spec: {group: example.test, scope: Cluster, names: {plural: %[1]s, kind: K%[1]s}, versions: [{name: v1, served: true, storage: true}]}\n", plural)
}

// generateFrom generates from files in a new working directory. The chart is "chart", unless there are crds.
func generateFrom(t *testing.T, files map[string]string, crds ...string) (*config.Config, *gen.Result, error) {
	t.Chdir(t.TempDir())
	put(t, files)
	cfg := &config.Config{Name: "demo", CRDs: crds, Go: config.Go{Out: "sdk", Module: "example.com/sdk"}}
	if len(crds) == 0 {
		cfg.Chart.Ref = "chart"
	}
	result, err := gen.Generate(t.Context(), cfg, gen.Options{})
	return cfg, result, err
}

func wantText(t *testing.T, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); !strings.Contains(text, want) {
		t.Errorf("got %s, want %s", text, want)
	}
}

func TestACheckoutWithCRLFIsNotStale(t *testing.T) {
	files := map[string]string{
		"chart/Chart.yaml": demoChart, "chart/values.yaml": "# How many.\nsize: 1\n", "chart/LICENSE": "a\nb\n", "chart/files/run.sh": "a\nb\n",
		"chart/crds/a.yaml": definitionOf("as"), "chart/templates/b.yaml": definitionOf("bs"),
		"chart/templates/c.yaml": "kind: ConfigMap\ndata: {{ .Files.Get \"files/run.sh\" | quote }}\n",
	}
	cfg, _, err := generateFrom(t, files)
	check(t, err)
	for name, text := range files {
		put(t, map[string]string{name: strings.ReplaceAll(text, "\n", "\r\n")})
		if !strings.HasSuffix(name, ".yaml") {
			put(t, map[string]string{"chart/Chart.yaml": strings.ReplaceAll(demoChart, "\n", "\r\n")})
		}
		result, err := gen.Check(t.Context(), cfg, gen.Options{})
		if check(t, err); result.Changes.Stale() {
			t.Errorf("after %s: %+v", name, result.Changes)
		}
	}
}

func TestLinkedFoldersOfCRDsAreRead(t *testing.T) {
	_, result, err := generateFrom(t, map[string]string{
		"in/a.yaml": definitionOf("as"), "in/linked": "-> ../elsewhere", "in/twice": "-> ../elsewhere", "in/up": "-> ..",
		"elsewhere/b.yaml": definitionOf("bs"), "elsewhere/back": "-> ../in", "beside/c.yaml": definitionOf("cs"),
	}, "in")
	check(t, err)
	wantText(t, result.Package.Install.Extra, "[as.example.test bs.example.test]")
}

func TestUTF16(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(definitionOf("as"))
	check(t, err)
	_, _, err = generateFrom(t, map[string]string{"chart/Chart.yaml": demoChart, "chart/templates/a.yaml": wide})
	wantText(t, err, "chart/templates/a.yaml:1: this template, or a file that it includes, is UTF-16")

	_, result, err := generateFrom(t, map[string]string{"chart/Chart.yaml": demoChart, "chart/crds/a.yaml": wide})
	check(t, err)
	wantText(t, result.Package.Install.Applied, "as.example.test")
}

func TestCRDsFromAChart(t *testing.T) {
	files := map[string]string{
		"chart/Chart.yaml": demoChart, "chart/values.yaml": "installCRDs: false", "chart/crds/a.yaml": definitionOf("as"),
		"chart/templates/b.yaml": definitionOf("bs"), "chart/templates/c.yaml": `name: {{ required "a name" .Values.name }}`,
	}
	cfg, result, err := generateFrom(t, files, "chart")
	check(t, err)
	if wantText(t, result.Package.Install.Extra, "[as.example.test bs.example.test]"); result.Package.Chart != nil {
		t.Error("the SDK installs the chart")
	}

	loaded, err := loader.Load("chart")
	check(t, err)
	cfg.CRDs[0], err = chartutil.Save(loaded, ".")
	check(t, err)
	result, err = gen.Generate(t.Context(), cfg, gen.Options{})
	check(t, err)
	wantText(t, result.Package.Install.Extra, "[as.example.test bs.example.test]")

	// The SDK would apply this CRD, so nothing in it may be made up.
	files["chart/templates/b.yaml"] = strings.Replace(definitionOf("bs"), "metadata:\n", "metadata:\n  labels: {a: {{ required `a` .Values.a | b64enc }}}\n", 1)
	_, _, err = generateFrom(t, files, "chart")
	wantText(t, err, "chart/templates/b.yaml: its CRDs need values or a cluster")
}

func TestAFunctionOfHelm4IsReported(t *testing.T) {
	_, result, err := generateFrom(t, map[string]string{"chart/Chart.yaml": demoChart, "chart/templates/a.yaml": "a:\n  {{ mustToYaml 1 }}"})
	check(t, err)
	wantText(t, diag.Errors(result.Warnings), "chart/templates/a.yaml:2: warning: the function mustToYaml needs Helm 4")
}

func TestAnOptionalCRDThatLacksAValueIsReported(t *testing.T) {
	definition := strings.Replace(definitionOf("as"), "group: example.test", "group: {{ required `a group` .Values.group }}", 1)
	_, result, err := generateFrom(t, map[string]string{
		"chart/Chart.yaml": demoChart, "chart/values.yaml": "extras: false", "chart/templates/a.yaml": "{{ if .Values.extras }}\n" + definition + "{{ end }}",
	})
	check(t, err)
	wantText(t, diag.Errors(result.Warnings), "a.yaml:6: warning: a CRD does not render: a group; add --set group=VALUE")
}

func TestAnInterruptEndsRendering(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, map[string]string{"chart/Chart.yaml": demoChart, "chart/templates/a.yaml": `{{ range 999999 }}{{ $_ := repeat 999999 "a" | sha256sum }}{{ end }}`})
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	start := time.Now()
	_, err := gen.Load(ctx, &config.Config{Name: "demo", Chart: config.Chart{Ref: "chart"}}, gen.Options{})
	if !errors.Is(err, context.DeadlineExceeded) || time.Since(start) > 15*time.Second {
		t.Errorf("got %v after %v", err, time.Since(start))
	}
}
