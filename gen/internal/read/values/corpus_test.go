package values

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/subcharts"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

var outlines = flag.String("outlines", "", "write the types of each corpus chart to this folder")

func corpusCharts(t testing.TB) []string {
	if os.Getenv("CORPUS") == "" {
		t.Skip("CORPUS is not set")
	}
	dirs, err := filepath.Glob(filepath.Join(os.Getenv("CORPUS"), "*", "chart"))
	if err != nil || len(dirs) == 0 {
		t.Fatalf("no chart in the corpus: %v", err)
	}
	return dirs
}

func loadChart(t testing.TB, dir string) *chart.Chart {
	c, err := loader.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestCorpus(t *testing.T) {
	for _, dir := range corpusCharts(t) {
		name := filepath.Base(filepath.Dir(dir))
		t.Run(name, func(t *testing.T) {
			c := loadChart(t, dir)
			var diags diag.List
			values := read(c, &diags)
			if err := diags.Err(); err != nil || len(diags.Warnings()) > 0 {
				t.Error(err, diags.Warnings())
			}
			checkModel(t, c, values)
			if *outlines != "" {
				if err := os.WriteFile(filepath.Join(*outlines, name+".txt"), []byte(outline(values)), 0o644); err != nil {
					t.Error(err)
				}
			}
		})
	}
}

func TestCertManagerFitsPrograms(t *testing.T) {
	corpusCharts(t)
	values := read(loadChart(t, filepath.Join(os.Getenv("CORPUS"), "cert-manager", "chart")), &diag.List{})
	if len(values.Fields) != 61 {
		t.Errorf("%d top-level values, want 61", len(values.Fields))
	}
	got := "\n" + outline(values)
	for _, want := range []string{
		"affinity: core/v1.Affinity", "extraArgs: []string", "extraEnv: []core/v1.EnvVar", "podDnsConfig: core/v1.PodDNSConfig",
		"replicaCount: integer", "resources: core/v1.ResourceRequirements", "strategy: apps/v1.DeploymentStrategy",
		"securityContext: partial core/v1.PodSecurityContext", "containerSecurityContext: core/v1.SecurityContext",
		"global.logLevel: integer", "global.imagePullSecrets: []core/v1.LocalObjectReference", "nodeSelector: map[string]string",
		"webhook.livenessProbe: core/v1.Probe", "webhook.timeoutSeconds: integer", "startupapicheck.backoffLimit: integer",
		"startupapicheck.tolerations: []core/v1.Toleration", "podDisruptionBudget.minAvailable: string|integer",
	} {
		if !strings.Contains(got, "\n"+want+" ") {
			t.Errorf("no value %q", want)
		}
	}
}

func BenchmarkCorpus(b *testing.B) {
	for _, dir := range corpusCharts(b) {
		c := loadChart(b, dir)
		b.Run(filepath.Base(filepath.Dir(dir)), func(b *testing.B) {
			for b.Loop() {
				read(c, &diag.List{})
			}
		})
	}
}

// checkModel checks what must hold for every chart.
func checkModel(t *testing.T, c *chart.Chart, values *model.Type) {
	t.Helper()
	checkDefaults(t, subcharts.Tree(c, "chart"), values, "values")
	checkFields(t, values, "values", map[*model.Type]bool{})
}

// checkDefaults checks that the defaults of a chart and its subcharts, as Helm reads them, fit the typed fields.
func checkDefaults(t *testing.T, node *subcharts.Node, values *model.Type, path string) {
	data, err := json.Marshal(node.Chart.Values)
	if err != nil {
		t.Fatal(err)
	}
	for _, root := range yamldoc.Parse(path, data, &diag.List{}) {
		checkFit(t, root, values, path)
	}
	for _, sub := range node.Subcharts {
		if f := values.Field(sub.Key()); f != nil {
			checkDefaults(t, sub, f.Type, path+"."+sub.Key())
		} else {
			t.Errorf("%s has no field for the subchart %s", path, sub.Key())
		}
	}
}

func checkFit(t *testing.T, node *yaml.Node, want *model.Type, path string) {
	if canHold(node, want) {
		return
	}
	t.Errorf("%s: the default does not fit %s", path, spell(want))
	for key, value := range yamldoc.Pairs(node) {
		if f := want.Field(key.Value); f != nil {
			checkFit(t, value, f.Type, path+"."+key.Value)
		}
	}
}

func checkFields(t *testing.T, object *model.Type, path string, seen map[*model.Type]bool) {
	for _, f := range object.Fields {
		if f.Required || seen[f.Type] {
			t.Errorf("%s.%s is required or shared: %+v", path, f.Name, f)
		}
		seen[f.Type] = true
		if leaf := f.Type.Leaf(); leaf.Shape == nil {
			checkFields(t, leaf, path+"."+f.Name, seen)
		}
	}
}
