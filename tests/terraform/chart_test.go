package terraform_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

const shed = `
module "shed" {
  source         = "./modules/chart"
  helm_namespace = "shed"

  auth          = { password = sensitive("hunter2"), user = null }
  installCRDs   = true
  retries       = 0
  verbose       = false
  version_value = local.later.text
}

module "tool" {
  source     = "./modules/shed/v1/tool"
  metadata   = { name = "saw", namespace = module.shed.namespace }
  spec       = { %s }
  depends_on = [module.shed]
}
`

func TestChartFromInstallToBumpToDestroy(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	c := w.cluster
	chart := filepath.Join(t.TempDir(), "shed")
	w.must(os.CopyFS(chart, os.DirFS("testdata/shed")))
	cfg := &config.Config{Name: "shed", Chart: config.Chart{Ref: chart}}
	w.generate(".", cfg)
	w.write("later.tf", later)
	w.write("main.tf", strings.Replace(fmt.Sprintf(shed, ""), "user = null", `usr = "a"`, 1))
	w.run(0, "init")
	expectText(t, w.plan(invalid), `auth.usr: unknown field; did you mean "user"?`)

	w.write("main.tf", fmt.Sprintf(shed, "weight = 1"))
	output := w.apply()
	got := c.Kubectl(t, "get", "configmap", "settings", "-n", "shed", "-o", "jsonpath={.data}")
	if want := `{"password":"hunter2","retries":"0","user":"nobody","verbose":"false","version":"late"}`; got != want {
		t.Errorf("the chart saw %s, want %s", got, want)
	}
	w.plan(noChanges)
	c.Apply(t, "{apiVersion: shed.example.com/v1, kind: Bin, metadata: {name: theirs}}\n---\n"+
		"{apiVersion: shed.example.com/v1, kind: Tool, metadata: {name: theirs, namespace: default}}")

	for file, change := range map[string][2]string{"Chart.yaml": {"1.0.0", "1.1.0"}, "crds/tools.yaml": {"weight:", "teeth:"}} {
		path := filepath.Join(chart, file)
		w.must(os.WriteFile(path, []byte(strings.Replace(w.read(path), change[0], change[1], 1)), 0o666))
	}
	stale, err := gen.Check(t.Context(), cfg, gen.Options{})
	w.must(err)
	expectText(t, strings.Join(stale.Changes.Changed, " "), "chart/crds/tools.shed.example.com.json", "tool/schema.json", "chart/install.json")
	w.generate(".", cfg)
	w.write("main.tf", fmt.Sprintf(shed, "teeth = 40"))
	output += w.apply()
	if got := c.Kubectl(t, "get", "tool", "saw", "-n", "shed", "-o", "jsonpath={.spec}"); got != `{"teeth":40}` {
		t.Errorf("after the bump the tool is %s", got)
	}

	expectHidden(t, output+w.destroy(), "hunter2")
	for _, path := range []string{"/apis/shed.example.com/v1/bins/theirs", "/apis/shed.example.com/v1/namespaces/default/tools/theirs", rig.CRDs + "bins.shed.example.com"} {
		if !c.Get(t, path, nil) {
			t.Errorf("the destroy took %s with it", path)
		}
	}
	w.apply()
}

func TestChartFromARepositoryFollowsABump(t *testing.T) {
	t.Parallel()
	rig.Need(t, "helm")
	w := newWorkspace(t)
	folder := t.TempDir()
	repository := httptest.NewServer(http.FileServer(http.Dir(folder)))
	defer repository.Close()
	for _, args := range [][]string{
		{"package", rig.OrchardChart(), "--version", "1.0.0", "--destination", folder},
		{"package", rig.OrchardChart(), "--version", "1.1.0", "--destination", folder},
		{"repo", "index", folder},
	} {
		w.must(w.cluster.Command(t, "helm", args...).Run())
	}
	w.write(config.FileName, fmt.Sprintf("name: orchard\nchart:\n  ref: orchard\n  repo: %s\n  version: 1.0.0\nterraform:\n  out: .\n", repository.URL))
	w.write("main.tf", `module "orchard" {
  source    = "./modules/chart"
  helm_wait = false
  webhook   = { enabled = false }
  resources = { limits = { cpu = 1 } }
}`)
	cfg, err := config.Load(filepath.Join(w.dir, config.FileName))
	w.must(err)
	options := gen.Options{CacheDir: t.TempDir()}
	_, err = gen.Generate(t.Context(), cfg, options)
	w.must(err)
	w.run(0, "init")
	expectText(t, w.apply(), `repository = "`+repository.URL+`"`, `version = "1.0.0"`)

	_, err = gen.Bump(t.Context(), cfg.File, "", options)
	w.must(err)
	expectText(t, w.plan(changes), `version = "1.0.0" -> "1.1.0"`)
}
