package nodejs

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/convert"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/nodejs"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
	"github.com/crd2sdk/crd2sdk/tests/corpus"
	"github.com/crd2sdk/crd2sdk/tests/internal/roundtrip"
)

// TestCorpus compiles every project's SDK, with its examples and its chart's default values converted to programs,
// and compares what the examples register with their YAML. One compiler run reads Pulumi's types once for all.
func TestCorpus(t *testing.T) {
	if os.Getenv("CORPUS") == "" {
		t.Skip("CORPUS is not set")
	}
	projects, err := corpus.Projects(os.Getenv("CORPUS"))
	must(t, err)
	sdks, err := sdkFolder()
	must(t, err)
	dir := filepath.Join(sdks, "corpus")
	must(t, os.Mkdir(dir, 0o700))
	write := func(name string, data []byte, err error) {
		t.Helper()
		must(t, err)
		must(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}

	paths, secrets := map[string][]string{}, map[string]map[string]string{}
	for _, p := range projects {
		pkg, err := generate(new(p.Config()), filepath.Join(dir, "packages", p.Name))
		must(t, err)
		paths[nodejs.PackageName(pkg, nodejs.Options{})] = []string{"./packages/" + p.Name + "/index.ts"}
		var diags diag.List
		if len(p.Examples) > 0 {
			program := convert.Read(pkg, p.Examples, &diags)
			write(p.Name+"-examples.ts", convert.TypeScript(program, nodejs.Options{}), diags.Err())
			secrets[p.Name+"-examples"] = roundtrip.SecretConfig(program, p.Examples)
		}
		if p.Chart != "" {
			values, err := os.ReadFile(filepath.Join(p.Chart, "values.yaml"))
			must(t, err)
			program := convert.ReadValues(pkg, yamldoc.File{Name: p.Name + "/values.yaml", Data: values}, &diags)
			write(p.Name+"-values.ts", convert.TypeScript(program, nodejs.Options{}), diags.Err())
		}
	}
	for _, name := range []string{"mocks.ts", "record.ts"} {
		source, err := os.ReadFile("testdata/project/" + name)
		write(name, source, err)
	}
	settings, err := json.Marshal(map[string]any{"compilerOptions": map[string]any{
		"strict": true, "skipLibCheck": true, "target": "ES2022", "lib": []string{"ES2022"}, "module": "node16", "outDir": "built", "paths": paths,
	}})
	write("tsconfig.json", settings, err)
	programs, err := json.Marshal(secrets)
	write("programs.json", programs, err)

	_, err = tsc(dir)
	must(t, err)
	must(t, os.Rename(filepath.Join(dir, "built", "packages"), filepath.Join(dir, "built", "node_modules")))
	output, err := run(dir, "node", "built/record.js", filepath.Join(dir, "programs.json"))
	must(t, err)
	var registered map[string][]json.RawMessage
	must(t, json.Unmarshal([]byte(output), &registered))
	var exact, all int
	for _, p := range projects {
		matched, err := roundtrip.Match(p.Examples, registered[p.Name+"-examples"])
		if exact, all = exact+matched, all+len(p.Examples); err != nil {
			t.Error(err)
		}
	}
	t.Logf("%d projects compile; %d of %d resources register exactly their YAML", len(projects), exact, all)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
