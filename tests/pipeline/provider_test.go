package pipeline_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
)

const workflowFile = ".github/workflows/bump-beacon.yaml"

// TestProviderRepository lives through examples/provider: init, generate, check, an upstream release, the
// workflow's bump and pull request, a merge, a tag, and the build of a program that requires that tag.
func TestProviderRepository(t *testing.T) {
	t.Parallel()
	need(t, "actionlint")
	u, f := newUpstream(t, nil), newFolder(t)
	u.release("1.0.0", "1.0.0")
	f.run("git init --bare", filepath.Join(hosts, sdkRepo))
	f.run("git clone https://" + sdkRepo + " .")

	f.run("crd2sdk init --name beacon --chart beacon --repo " + u.URL + " --chart-version 1.0.0 --workflow" + goOutput)
	example := &folder{t: t, dir: filepath.Join(checkout, "examples/provider")}
	for _, name := range []string{"crd2sdk.yaml", workflowFile} {
		got := strings.NewReplacer(u.URL, "http://127.0.0.1:8879", toolVersion, "latest").Replace(f.read(name))
		if diff := cmp.Diff(example.read(name), got); diff != "" {
			t.Errorf("the example's %s is not what init writes:\n%s", name, diff)
		}
	}
	f.run("actionlint")
	f.run("crd2sdk generate")
	f.run("crd2sdk check")
	f.in("sdk").pinDependencies()
	f.run("git add --all")
	f.run("git commit --message Start")
	f.run("git push origin main")

	github := newFolder(t)
	if runWorkflow(t, github); github.files()["calls"] != "" {
		t.Fatalf("with nothing new, the workflow called gh %s", github.read("calls"))
	}
	u.release("1.1.0", "1.1.0")
	runWorkflow(t, github)
	contains(t, github.read("calls"), "pr create --head crd2sdk/beacon --title Release beacon 0.2.0 ")
	contains(t, github.read("body"), "from 1.0.0 to 1.1.0", "Breaking", "Beacon.spec.red", "Beacon.spec.color", "logLevel")
	proposed := f.run("git ls-remote origin crd2sdk/beacon")
	runWorkflow(t, github)
	contains(t, github.read("calls"), "pr edit 7 ")
	contains(t, f.run("git ls-remote origin crd2sdk/beacon"), proposed)

	f.run("git pull --ff-only origin crd2sdk/beacon")
	f.run("crd2sdk check")
	contains(t, f.read("CHANGELOG.md"), github.read("body"))
	f.run("git tag sdk/v0.2.0")
	f.run("git push origin main sdk/v0.2.0")

	consumer := newFolder(t)
	// Go's index of modules assumes that a version never changes, and this one does with the generator.
	consumer.env = append(consumer.env, "GODEBUG=goindex=0")
	consumer.copy("examples/provider/consumer", ".")
	consumer.run("go get " + sdkRepo + "/sdk@v0.2.0")
	consumer.run("go build -mod=mod -o", os.DevNull, ".")
	consumer.free("replace ")
	consumer.free(toolModule)
}

// fakeGH stands in for GitHub's command line. It keeps its calls and one pull request, number 7, beside itself.
const fakeGH = `#!/bin/bash
cd "$(dirname "$0")"
echo "$*" >> calls
if [ "$2" != list ]; then cp "${@: -1}" body; elif [ -f body ]; then echo 7; fi
`

type workflow struct {
	Jobs map[string]struct {
		Env   map[string]string
		Steps []struct {
			If, Run string
			Dir     string `yaml:"working-directory"`
		}
	}
}

// runWorkflow runs the shell steps in a fresh clone, as a runner would.
func runWorkflow(t *testing.T, github *folder) {
	t.Helper()
	runner, temp := newFolder(t), newFolder(t)
	// At the same path each time, so that Go compiles an unchanged SDK once.
	runner.dir = filepath.Join(filepath.Dir(github.dir), "runner")
	must(t, os.RemoveAll(runner.dir))
	temp.run("git clone https://"+sdkRepo, runner.dir)
	temp.write("output", "")
	github.write("gh", fakeGH)
	must(t, os.Chmod(github.path("gh"), 0o755))

	var parsed workflow
	must(t, yaml.Unmarshal([]byte(runner.read(workflowFile)), &parsed))
	job := parsed.Jobs["bump"]
	runner.env = append(runner.env, "RUNNER_TEMP="+temp.dir, "GITHUB_OUTPUT="+temp.path("output"),
		"PATH="+github.dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	for _, name := range slices.Sorted(maps.Keys(job.Env)) {
		runner.env = append(runner.env, name+"="+job.Env[name])
	}
	for _, step := range job.Steps {
		if step.If != "" && step.If != "steps.bump.outputs.changed == 'true'" {
			t.Fatalf("this test cannot evaluate %q", step.If)
		}
		if step.Run != "" && (step.If == "" || temp.read("output") == "changed=true\n") {
			runner.in(step.Dir).run("bash -e -c", step.Run)
		}
	}
}

func TestWorkflowForAConfigurationInASubfolder(t *testing.T) {
	t.Parallel()
	need(t, "actionlint")
	f := newFolder(t)
	f.run("git init")
	f.write("my sdks/crd2sdk.yaml", "name: beacon\nchart: {ref: 'oci://example.com/beacon'}\ngo: {out: go}\nnodejs: {out: ../node}\n")
	f.in("my sdks").run("crd2sdk init --workflow")
	f.run("actionlint")
	contains(t, f.read(workflowFile), `CONFIG: "my sdks/crd2sdk.yaml"`, `working-directory: "my sdks/go"`, "@"+toolVersion)
	f.in("my sdks").refused("init --workflow", "exists already")
	f.refused("init --workflow --name local --crds crds --go-out sdk", "follows a chart in a repository or registry")
}
