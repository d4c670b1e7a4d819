package terraform_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
	"github.com/crd2sdk/crd2sdk/tests/internal/corpus"
	"github.com/crd2sdk/crd2sdk/tests/internal/roundtrip"
)

var projects = flag.String("projects", "karpenter traefik-2.2", "the corpus projects to test, or nothing for all")

// TestCorpus formats and validates every module of a project, and plans its chart and upstream's examples as convert prints them.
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
	project.Examples = validExamples(w, &cfg, project.Examples)
	if len(project.Examples) > 0 {
		converted, err := roundtrip.Convert(t.Context(), &cfg, "hcl", project.Examples)
		w.must(err)
		// Each source leads from the working directory, which is not the workspace.
		w.write("main.tf", regexp.MustCompile(`source = "[^"]*/modules/`).ReplaceAllString(string(converted.Source), `source = "./modules/`))
		secrets, err := json.Marshal(roundtrip.SecretConfig(converted, project.Examples))
		w.must(err)
		w.write("terraform.tfvars.json", string(secrets))
	}
	w.run(0, "fmt", "-check", "-diff", "-recursive")

	var others strings.Builder
	folders := regexp.MustCompile("(?m)^\\| \\[?`(modules/.*?)`").FindAllStringSubmatch(w.read(filepath.Join(w.dir, "README.md")), -1)
	for i, row := range folders {
		// The installs are planned, and the kinds only validated.
		count := map[bool]int{true: 1}[strings.Count(row[1], "/") == 1]
		fmt.Fprintf(&others, "module \"other%d\" {\n  source = \"./%s\"\n  count = %d\n%s}\n", i, row[1], count, requiredArguments(w, row[1]))
	}
	w.write("others.tf", others.String())
	w.run(0, "init")
	w.run(0, "validate")
	w.plan(changes, "-out=plan")

	var plan struct {
		Changes []struct {
			Type   string
			Change struct {
				After struct{ Manifest json.RawMessage }
			}
		} `json:"resource_changes"`
	}
	w.must(json.Unmarshal([]byte(w.run(0, "show", "-json", "plan")), &plan))
	var planned []json.RawMessage
	for _, resource := range plan.Changes {
		if resource.Type == "crd2sdk_object" {
			planned = append(planned, resource.Change.After.Manifest)
		}
	}
	exact, err := roundtrip.Match(project.Examples, asSent(w, planned))
	w.must(err)
	t.Logf("%d modules valid; %d of %d examples planned exactly", len(folders), exact, len(project.Examples))
}

// validExamples leaves out those that the API server would refuse, as the plan does.
func validExamples(w *workspace, cfg *config.Config, examples []yamldoc.File) (valid []yamldoc.File) {
	for _, example := range examples {
		report, err := gen.Validate(w.t.Context(), cfg, gen.Options{}, "", []string{example.Name})
		if w.must(err); !report.Failed() {
			valid = append(valid, example)
		} else {
			w.t.Logf("%s is not valid", filepath.Base(example.Name))
		}
	}
	return valid
}

// asSent drops the variables that are not set.
func asSent(w *workspace, manifests []json.RawMessage) []json.RawMessage {
	for i, manifest := range manifests {
		var fields map[string]json.RawMessage
		w.must(json.Unmarshal([]byte(strings.ReplaceAll(string(manifest), `"!!null"`, "null")), &fields))
		for key, value := range fields {
			if string(value) == "null" {
				delete(fields, key)
			}
		}
		var err error
		manifests[i], err = json.Marshal(fields)
		w.must(err)
	}
	return manifests
}

// requiredArguments sets each variable that has no default.
func requiredArguments(w *workspace, folder string) string {
	var arguments strings.Builder
	for _, match := range regexp.MustCompile(`variable "(.*)" \{\n.*\n.*\n\}`).FindAllStringSubmatch(w.read(filepath.Join(w.dir, folder, "variables.tf")), -1) {
		fmt.Fprintf(&arguments, "  %s = null\n", match[1])
	}
	return arguments.String()
}
