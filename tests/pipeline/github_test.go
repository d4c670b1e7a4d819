package pipeline_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// github runs the shell steps of a repository's workflow as GitHub Actions would. Its folder has stand-ins for the
// programs that would leave this machine, and what they were given.
type github struct {
	*folder
	remote, workflow string
	// runnerEnv is what the runners have beside a folder's own.
	runnerEnv []string
	// buildsTool runs the step that builds crd2sdk. Without it the installed one stands in, which is much quicker.
	buildsTool bool
}

// fakeGH keeps its calls, and the body of each open pull request in a file that is named for the branch.
const fakeGH = `#!/bin/bash
cd "$(dirname "$0")"
echo "$*" >> calls
case "$2" in
list) if [ -f "open-${4#*/}" ]; then echo "${4#*/}"; fi ;;
create) cp "${@: -1}" "open-${4#*/}" ;;
edit) cp "${@: -1}" "open-$3" ;;
esac
`

// fakePipx stands in for twine, and keeps the wheel that it is to upload.
const fakePipx = `#!/bin/bash
[ "$1 $2 $3 $TWINE_PASSWORD" = "run twine upload pypi-secret" ] && mkdir -p "$(dirname "$0")/pypi" && cp "${@: -1}" "$(dirname "$0")/pypi"
`

func newGitHub(t *testing.T, remote, workflow string) *github {
	need(t, "actionlint")
	g := &github{folder: newFolder(t), remote: remote, workflow: workflow}
	for name, script := range map[string]string{"gh": fakeGH, "pipx": fakePipx} {
		g.write(name, script)
		must(t, os.Chmod(g.path(name), 0o755))
	}
	return g
}

type workflowFile struct {
	Env  map[string]string
	Jobs map[string]job
}

type job struct {
	If    string
	Env   map[string]string
	Steps []struct {
		ID, Name, If, Run, Uses string
		Env                     map[string]string
	}
}

// contexts has what a workflow's expressions can read, by names such as "matrix.sdk.name".
type contexts map[string]string

var expression = regexp.MustCompile(`\$\{\{ (.*?) \}\}`)

func (c contexts) value(term string) string {
	if strings.HasPrefix(term, "'") {
		return strings.Trim(term, "'")
	}
	return c[term]
}

// holds evaluates comparisons that are joined by && and ||.
func (c contexts) holds(condition string) bool {
	return condition == "" || slices.ContainsFunc(strings.Split(condition, " || "), func(alternative string) bool {
		return !slices.ContainsFunc(strings.Split(alternative, " && "), func(comparison string) bool {
			words := strings.Fields(comparison)
			return (c.value(words[0]) == c.value(words[2])) != (words[1] == "==")
		})
	})
}

func (c contexts) environment(layers ...map[string]string) (env []string) {
	for _, layer := range layers {
		for name, text := range layer {
			env = append(env, name+"="+expression.ReplaceAllStringFunc(text, func(found string) string { return c.value(found[4 : len(found)-3]) }))
		}
	}
	return env
}

// on runs the workflow for an event on the default branch, and returns what its steps print.
func (g *github) on(event string) (log string) {
	g.t.Helper()
	known := contexts{
		"github.event_name": event, "github.ref_name": "main", "github.event.repository.default_branch": "main",
		"vars.CRD2SDK_SOURCE": "https://" + toolModule, "secrets.NPM_TOKEN": "npm-secret", "secrets.PYPI_TOKEN": "pypi-secret",
	}
	log = g.runJob("prepare", known)
	var sdks []map[string]string
	must(g.t, json.Unmarshal([]byte(known["steps.list.outputs.sdks"]), &sdks))
	for _, sdk := range sdks {
		own := maps.Clone(known)
		for key, value := range sdk {
			own["matrix.sdk."+key] = value
		}
		log += g.runJob("bump", own) + g.runJob("publish", own)
	}
	return log
}

func (g *github) runJob(name string, known contexts) (log string) {
	t := g.t
	t.Helper()
	runner, temp := newFolder(t), newFolder(t)
	// At the same path each time, so that Go compiles an unchanged SDK once.
	runner.dir = g.dir + "-runner"
	must(t, os.RemoveAll(runner.dir))
	temp.run("git clone", g.remote, runner.dir)
	var parsed workflowFile
	must(t, yaml.Unmarshal([]byte(runner.read(g.workflow)), &parsed))
	job := parsed.Jobs[name]
	if !known.holds(job.If) {
		return ""
	}
	temp.write("path", "")
	for _, step := range job.Steps {
		if strings.HasPrefix(step.Uses, "actions/download-artifact") {
			must(t, os.MkdirAll(temp.path("bin"), 0o777))
			must(t, os.Symlink(filepath.Join(os.Getenv("GOBIN"), "crd2sdk"), temp.path("bin/crd2sdk")))
		}
		if step.Run == "" || !known.holds(step.If) || step.Name == "Build crd2sdk" && !g.buildsTool {
			continue
		} else if strings.Contains(step.Run, "${{") {
			t.Errorf("the step %q has an expression in its script, where text would become code", step.Name)
		}
		temp.write("output", "")
		path := append(strings.Fields(temp.read("path")), g.dir, filepath.Join(checkout, ".tools/python/bin"), os.Getenv("PATH"))
		shell := *runner
		shell.env = slices.Concat(runner.env, g.runnerEnv, known.environment(parsed.Env, job.Env, step.Env), []string{
			"RUNNER_TEMP=" + temp.dir, "GITHUB_OUTPUT=" + temp.path("output"), "GITHUB_PATH=" + temp.path("path"),
			"PATH=" + strings.Join(path, string(os.PathListSeparator)),
		})
		log += shell.run("bash -e -c", step.Run)
		for line := range strings.Lines(temp.read("output")) {
			key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
			known["steps."+step.ID+".outputs."+key] = value
		}
	}
	return log
}

// push commits all that has changed in a clone to its branch.
func (f *folder) push() {
	f.t.Helper()
	f.run("git add --all")
	f.run("git commit --message Change")
	f.run("git push origin HEAD")
}

// merge squashes a pull request into main, and keeps its branch.
func (g *github) merge(clone *folder, branch string) {
	g.t.Helper()
	clone.run("git fetch origin")
	clone.run("git merge --squash origin/" + branch)
	clone.push()
	must(g.t, os.Remove(g.path("open-"+strings.TrimPrefix(branch, "crd2sdk/"))))
}
