package gen_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
)

func definition(kind string) string {
	return fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %[1]ss.example.com},
spec: {group: example.com, scope: Cluster, names: {kind: %[2]s, plural: %[1]ss}, versions: [{name: v1, served: true, storage: true}]}}`, strings.ToLower(kind), kind)
}

// onDisk returns every file below the working directory.
func onDisk(t *testing.T) map[string]string {
	files := map[string]string{}
	check(t, filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(name)
		files[name] = string(data)
		return err
	}))
	return files
}

func TestASecondSDKInOnePlaceIsRefused(t *testing.T) {
	first := config.Config{Name: "first", CRDs: []string{"a.yaml"}, Go: config.Go{Out: "sdk"}, Schema: config.Output{Out: "schema.json"}}
	for name, c := range map[string]struct {
		second config.Config
		want   string
	}{
		"another name":     {config.Config{Name: "second", Go: first.Go}, "sdk: this folder holds the SDK first (go), which writing second (go) here would delete"},
		"another language": {config.Config{Name: "first", NodeJS: config.NodeJS{Out: "sdk"}}, "this folder holds the SDK first (go)"},
		"a folder inside":  {config.Config{Name: "second", Go: config.Go{Out: "sdk/example/v1"}}, "doc.go: this file belongs to another SDK"},
		"its schema":       {config.Config{Name: "firstly", Schema: first.Schema}, "schema.json: this file belongs to another SDK"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			put(t, map[string]string{"go.mod": "module example.com/app", "a.yaml": definition("Apple"), "b.yaml": definition("Berry")})
			_, err := gen.Generate(t.Context(), &first, gen.Options{})
			check(t, err)
			before := onDisk(t)
			c.second.CRDs = []string{"b.yaml"}
			if _, err = gen.Generate(t.Context(), &c.second, gen.Options{}); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %s", err, c.want)
			}
			if diff := cmp.Diff(before, onDisk(t)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestARecordWithNoOwnerGoesByTheReadme(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, map[string]string{"a.yaml": definition("Apple")})
	generate := func(name string) error {
		_, err := gen.Generate(t.Context(), &config.Config{Name: name, CRDs: []string{"a.yaml"}, Terraform: config.Output{Out: "sdk"}}, gen.Options{})
		return err
	}
	check(t, generate("first"))
	const record = "sdk/.crd2sdk-files"
	whole := onDisk(t)[record]
	put(t, map[string]string{record: strings.Replace(whole, "# SDK: first (terraform)\n", "", 1)})
	if err := generate("second"); err == nil || !strings.Contains(err.Error(), "holds another SDK") {
		t.Errorf("got %v", err)
	}
	if check(t, generate("first")); onDisk(t)[record] != whole {
		t.Errorf("the record is\n%s", onDisk(t)[record])
	}

	// A rename, as the refusal advises.
	put(t, map[string]string{record: strings.Replace(whole, "first", "second", 1)})
	check(t, generate("second"))
}

func TestTheSameInputGivesTheSameBytes(t *testing.T) {
	inputs, _ := filepath.Glob(filepath.Join(absolute(t, "../tests/internal/sdks/shapes/crds"), "*"))
	chart := absolute(t, "../crds/orchard/chart")
	generate := func() map[string]string {
		t.Chdir(t.TempDir())
		_, err := gen.Generate(t.Context(), &config.Config{
			Name: "same", Chart: config.Chart{Ref: chart}, CRDs: inputs, Go: config.Go{Out: "go", Module: "example.com/same"},
			NodeJS: config.NodeJS{Out: "nodejs"}, Terraform: config.Output{Out: "terraform"}, Schema: config.Output{Out: "schema.json"},
		}, gen.Options{})
		check(t, err)
		return onDisk(t)
	}
	if len(inputs) < 2 {
		t.Fatalf("the inputs are %v", inputs)
	}
	first := generate()
	slices.Reverse(inputs)
	if diff := cmp.Diff(first, generate()); diff != "" {
		t.Error(diff)
	}
}

func absolute(t *testing.T, path string) string {
	abs, err := filepath.Abs(path)
	check(t, err)
	return abs
}
