package nodejs_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/nodejs"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

func orchard() *config.Config {
	return &config.Config{Name: "orchard", Chart: config.Chart{Ref: "../../../../crds/orchard/chart"}, NodeJS: config.NodeJS{Out: "unused"}}
}

func load(t *testing.T) *model.Package {
	t.Helper()
	sdk, err := gen.Load(t.Context(), orchard(), gen.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return sdk.Package
}

func emit(t *testing.T, pkg *model.Package) []fileset.File {
	t.Helper()
	files, err := nodejs.Emit(pkg, nodejs.Options{Package: "@acme/orchard"})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestFilesAreMarkedAndRepeatable(t *testing.T) {
	pkg := load(t)
	files := emit(t, pkg)
	if diff := cmp.Diff(files, emit(t, pkg)); diff != "" {
		t.Errorf("a second run differs:\n%s", diff)
	}
	for _, file := range files {
		if !bytes.Contains(file.Data[:min(80, len(file.Data))], []byte(fileset.Marker)) {
			t.Errorf("%s does not open with the marker", file.Path)
		}
		var manifest struct{ Name string }
		if file.Path == "package.json" && (json.Unmarshal(file.Data, &manifest) != nil || manifest.Name != "@acme/orchard") {
			t.Errorf("package.json is %s", file.Data)
		}
	}
}

// Pulumi's generator parses descriptions as Markdown with shortcodes, and panics on what it cannot print.
func TestDescriptionsStayComments(t *testing.T) {
	pieces := []string{
		"*/", "/*", "*", "/", "\n", "\n\n", "\r", "\t", "    ", " ", "`", "```", "{{%", "{{", "%}}", "%", " ref #/x ", " examples ", "/examples", "[a]", "(b)", "[a]: b",
		"<", ">", "<!--", "<a>", "- ", "1. ", "# ", "> ", "===", "---", "|", "\\", "&#47;", "![", "_", "\x00", "\u2028", "é", "ESCAPED",
	}
	pkg, random := load(t), rand.New(rand.NewPCG(1, 2))
	text := func() string {
		var b strings.Builder
		for range random.IntN(25) {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		return b.String() + "ESCAPED"
	}
	for range 30 {
		for _, module := range append(slices.Clip(pkg.Modules), pkg.Root) {
			for _, path := range module.Paths {
				path.Field.Description = text()
			}
			for _, r := range module.Resources {
				r.Description, r.Deprecated = text(), text()
			}
		}
		for _, file := range emit(t, pkg) {
			for rest := string(file.Data); rest != ""; {
				var code string
				code, rest, _ = strings.Cut(rest, "/**")
				_, rest, _ = strings.Cut(rest, "*/")
				if strings.Contains(code, "ESCAPED") {
					t.Fatalf("%s has text outside a comment: %s", file.Path, code)
				}
			}
		}
	}
}

func TestCheckCoversWhatRuns(t *testing.T) {
	cfg := orchard()
	cfg.NodeJS.Out = t.TempDir()
	if _, err := gen.Generate(t.Context(), cfg, gen.Options{}); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"node_modules/a/index.js", "orchard/v1/index.js"} {
		file := filepath.Join(cfg.NodeJS.Out, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte("// "+fileset.Marker), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	result, err := gen.Check(t.Context(), cfg, gen.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if c := result.Changes; len(c.Changed) != 1 || !strings.HasSuffix(c.Changed[0], "index.js") || len(c.Leftover)+len(c.Missing) > 0 {
		t.Errorf("check found %+v", c)
	}
}

func TestEachValueHasItsOwnHoverText(t *testing.T) {
	chart := t.TempDir()
	err := os.CopyFS(chart, fstest.MapFS{
		"Chart.yaml":  {Data: []byte("{apiVersion: v2, name: demo, version: 1.0.0}")},
		"values.yaml": {Data: []byte("podmonitor:\n  # Create a PodMonitor.\n  enabled: false\nservicemonitor:\n  enabled: false\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	sdk, err := gen.Load(t.Context(), &config.Config{Name: "demo", Chart: config.Chart{Ref: chart}, NodeJS: config.NodeJS{Out: "unused"}}, gen.Options{})
	if err != nil {
		t.Fatal(err)
	}
	sdk.Package.Chart.Values.Field("servicemonitor").Type.Field("enabled").Description = "Create a ServiceMonitor, as in\nspec:\n  ports:\n    - web"
	files := emit(t, sdk.Package)
	types := string(files[slices.IndexFunc(files, func(f fileset.File) bool { return f.Path == "internal/types/input.d.ts" })].Data)
	_, monitor, _ := strings.Cut(types, "interface DemoServicemonitorArgs")
	if monitor, _, _ = strings.Cut(monitor, "}"); strings.Contains(monitor, "PodMonitor") || !strings.Contains(monitor, "*     - web") {
		t.Errorf("the interface is%s", monitor)
	}
}
