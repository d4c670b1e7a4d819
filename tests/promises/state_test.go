// Package promises holds every release to what the released one gave its users: their programs go on compiling, and
// their configuration, lock and state open with nothing replaced. tests/tools/install builds that release from git.
package promises

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/tests/internal/npm"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
	"github.com/crd2sdk/crd2sdk/tests/internal/tofu"
)

const released = "crd2sdk-released"

// project is the user's folder. It is in this module, where the Go program finds its dependencies.
var project = rig.Path("tests/_work/promises")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// user deploys the project to a cluster of their own, and returns the number of steps of each kind that were planned.
type user func(*testing.T) (steps map[string]int)

func TestWhatTheReleaseMadeGoesOnWorking(t *testing.T) {
	rig.Need(t, released, "node", "npm", "helm")
	must(t, os.RemoveAll(project))
	must(t, os.CopyFS(project, os.DirFS("testdata/depot")))
	must(t, os.CopyFS(filepath.Join(project, "go"), os.DirFS("testdata/go")))
	t.Cleanup(func() { _ = os.RemoveAll(project) })
	file := filepath.Join(project, config.FileName)

	rig.Output(t, exec.CommandContext(t.Context(), released, "generate", "--config", file))
	must(t, npm.Prepare(filepath.Join(project, "typescript")))
	for from, to := range map[string]string{"program.ts": "typescript", "main.tf": "terraform"} {
		text, err := os.ReadFile(filepath.Join("testdata", from))
		must(t, err)
		must(t, os.WriteFile(filepath.Join(project, to, from), text, 0o600))
	}
	build(t)

	clusters, users := map[string]*rig.Cluster{}, map[string]user{}
	for name, begin := range map[string]func(*testing.T, *rig.Cluster) user{
		"go":              pulumiUser(filepath.Join(project, "program")),
		"go with options": pulumiUser(filepath.Join(project, "program"), "protect", "deleteCrds"),
		"typescript":      pulumiUser(filepath.Join(project, "typescript", "built", "program.js")),
		"terraform":       terraformUser,
	} {
		c := rig.New(t)
		clusters[name], users[name] = c, begin(t, c)
		// One CRD is there already, so that the state also holds what taking it over leaves.
		if name != "terraform" {
			c.Apply(t, rig.Output(t, c.Command(t, "helm", "template", "testdata/depot/chart", "--set=installCRDs=true", "--show-only=templates/bins.yaml")))
		}
	}
	everyone := func(stage string, step func(t *testing.T, name string)) {
		passed := t.Run(stage, func(t *testing.T) {
			for name := range users {
				t.Run(name, func(t *testing.T) {
					t.Parallel()
					step(t, name)
				})
			}
		})
		if !passed {
			t.FailNow()
		}
	}
	everyone("released", func(t *testing.T, name string) { users[name](t) })

	cfg, err := config.Load(file)
	must(t, err)
	_, err = gen.Generate(t.Context(), cfg, gen.Options{})
	must(t, err)
	build(t)

	everyone("now", func(t *testing.T, name string) {
		before := identities(t, clusters[name])
		if steps := users[name](t); steps["replace"] > 0 {
			t.Errorf("the upgrade planned %v", steps)
		}
		after := identities(t, clusters[name])
		if lost := slices.DeleteFunc(before, func(object string) bool { return slices.Contains(after, object) }); len(lost) > 0 {
			t.Errorf("these were replaced or deleted: %v", lost)
		}
		steps := users[name](t)
		maps.DeleteFunc(steps, func(kind string, _ int) bool { return kind == "same" || kind == "read" || kind == "discard" })
		if len(steps) > 0 {
			t.Errorf("the run after the upgrade planned %v", steps)
		}
	})
}

// build compiles the user's programs against the SDKs as they now are.
func build(t *testing.T) {
	t.Helper()
	rig.Output(t, exec.CommandContext(t.Context(), "go", "build", "-ldflags=-s -w", "-o", filepath.Join(project, "program"), filepath.Join(project, "go")))
	must(t, npm.Build(filepath.Join(project, "typescript")))
}

// identities lists the UIDs of the CRDs, their objects, the chart's own, and Helm's records of the release.
func identities(t *testing.T, c *rig.Cluster) []string {
	t.Helper()
	list := strings.Fields(c.Kubectl(t, "get", "crds,tools,bins,configmaps,secrets", "-o", `jsonpath={range .items[*]}{.metadata.name}/{.metadata.uid} {end}`))
	for _, name := range []string{"saw", "bin/", "settings/", "sh.helm.release.v1."} {
		if !slices.ContainsFunc(list, func(object string) bool { return strings.HasPrefix(object, name) }) {
			t.Fatalf("the cluster has no %s: %v", name, list)
		}
	}
	return list
}

func pulumiUser(program string, options ...string) func(*testing.T, *rig.Cluster) user {
	return func(t *testing.T, c *rig.Cluster) user {
		stack := c.Stack(t).Auto
		args := slices.Concat([]string{program, stack.Name(), stack.Workspace().WorkDir()}, options)
		if strings.HasSuffix(program, ".js") {
			args = slices.Insert(args, 0, "node")
		}
		return func(t *testing.T) (steps map[string]int) {
			must(t, json.Unmarshal([]byte(rig.Output(t, c.Command(t, args[0], args[1:]...))), &steps))
			return steps
		}
	}
}

func terraformUser(t *testing.T, c *rig.Cluster) user {
	env := append(tofu.Env(t), "TF_VAR_kubeconfig="+c.Kubeconfig)
	return func(t *testing.T) map[string]int {
		run := func(args ...string) string {
			command := c.Command(t, "tofu", args...)
			command.Dir, command.Env = filepath.Join(project, "terraform"), append(command.Env, env...)
			return rig.Output(t, command)
		}
		run("init")
		run("plan", "-out=plan")
		var plan struct {
			Changes []struct{ Change struct{ Actions []string } } `json:"resource_changes"`
		}
		must(t, json.Unmarshal([]byte(run("show", "-json", "plan")), &plan))
		run("apply", "plan")
		steps := map[string]int{}
		for _, resource := range plan.Changes {
			switch actions := resource.Change.Actions; {
			case len(actions) > 1:
				steps["replace"]++
			case actions[0] != "no-op":
				steps[actions[0]]++
			}
		}
		return steps
	}
}
