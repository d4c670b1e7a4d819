package terraform_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
	"github.com/crd2sdk/crd2sdk/tests/internal/corpus"
)

var projects = flag.String("projects", "karpenter traefik-2.2", "the corpus projects to test, or nothing for all")

// TestCorpus formats and validates every module of a project, and plans its chart and all of upstream's examples.
func TestCorpus(t *testing.T) {
	if os.Getenv("CORPUS") == "" {
		t.Skip("needs $CORPUS")
	}
	t.Parallel()
	chosen, err := corpus.Projects(os.Getenv("CORPUS"), strings.Fields(*projects)...)
	if err != nil {
		t.Fatal(err)
	}
	for _, project := range chosen {
		t.Run(project.Name, func(t *testing.T) {
			t.Parallel()
			checkProject(t, project)
		})
	}
}

func checkProject(t *testing.T, project corpus.Project) {
	w := newWorkspace(t)
	cfg := project.Config()
	w.generate(".", &cfg)
	w.run(0, "fmt", "-check", "-diff", "-recursive")

	// The README is how users find the module for a kind.
	folders := map[string]string{}
	rows := regexp.MustCompile("\\| \\[`(modules/.*?)`\\].*? \\| (\\w+), `(.*)` \\|")
	for _, row := range rows.FindAllStringSubmatch(w.read(filepath.Join(w.dir, "README.md")), -1) {
		folders[row[3]+" "+row[2]] = row[1]
	}
	var main strings.Builder
	call := func(name, folder, arguments string) {
		fmt.Fprintf(&main, "module %q {\n  source = \"./%s\"\n%s}\n", name, folder, arguments)
	}
	for _, name := range []string{"chart", "crds"} {
		if _, err := os.Stat(filepath.Join(w.dir, "modules", name)); err == nil {
			call(name, "modules/"+name, requiredArguments(w, "modules/"+name, "{}"))
		}
	}
	examples := project.Examples
	unused := maps.Clone(folders)
	for i, example := range examples {
		name := fmt.Sprint("example", i)
		kind, arguments := exampleArguments(w, example, name+".json", folders)
		call(name, folders[kind], arguments)
		delete(unused, kind)
	}
	for i, folder := range slices.Sorted(maps.Values(unused)) {
		call(fmt.Sprint("unused", i), folder, "  count = 0\n"+requiredArguments(w, folder, "null"))
	}
	w.write("main.tf", main.String())
	w.run(0, "init")
	w.run(0, "validate")
	began := time.Now()
	output := w.plan(changes)
	if got := strings.Count(output, "kubectl_manifest.this will be created"); got != len(examples) {
		t.Errorf("%d of %d examples were planned", got, len(examples))
	}
	t.Logf("%d kind modules valid; %d examples planned in %s", len(folders), len(examples), time.Since(began).Round(100*time.Millisecond))
}

// requiredArguments sets each variable that has no default.
func requiredArguments(w *workspace, folder, value string) string {
	variables, _ := os.ReadFile(filepath.Join(w.dir, folder, "variables.tf"))
	var arguments strings.Builder
	for _, match := range regexp.MustCompile(`variable "(.*)" \{\n.*\n.*\n\}`).FindAllSubmatch(variables, -1) {
		fmt.Fprintf(&arguments, "  %s = %s\n", match[1], value)
	}
	return arguments.String()
}

// exampleArguments saves a manifest as JSON, and returns the arguments that pass it to its module.
func exampleArguments(w *workspace, example yamldoc.File, file string, folders map[string]string) (kind, arguments string) {
	var diags diag.List
	roots := yamldoc.Parse(example.Name, example.Data, &diags)
	w.must(diags.Err())
	var object map[string]any
	w.must(json.Unmarshal(yamldoc.JSON(roots[0]), &object))
	kind = fmt.Sprint(object["apiVersion"], " ", object["kind"])

	// Upstream's examples are lax about what the server ignores or sets.
	metadata := object["metadata"].(map[string]any)
	delete(metadata, "creationTimestamp")
	if metadata["name"] == nil {
		metadata["name"] = "example"
		delete(metadata, "generateName")
	}
	if !strings.Contains(w.read(filepath.Join(w.dir, folders[kind], "outputs.tf")), `output "namespace"`) {
		delete(metadata, "namespace")
	}
	data, err := json.Marshal(object)
	w.must(err)
	w.write(file, string(data))
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if key != "apiVersion" && key != "kind" && key != "status" {
			arguments += fmt.Sprintf("  %s = jsondecode(file(%q)).%[1]s\n", key, file)
		}
	}
	return kind, arguments
}
