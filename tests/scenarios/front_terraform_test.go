package scenarios

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
	"github.com/crd2sdk/crd2sdk/tests/internal/tofu"
)

// terraformFront plays scenarios through the generated modules. Its program is "tofu" or "terraform".
func terraformFront(name, program string) front {
	return front{
		name: name, needs: []string{program, "terraform-provider-crd2sdk"}, terraform: program, run: runTerraform, makeSDK: makeTerraform,
		spell: snake, words: inTerraformsWords,
	}
}

// inTerraformsWords has what Terraform says where a scenario expects Pulumi's words.
var inTerraformsWords = map[string]string{
	engineRetry:                  "is waiting for",
	"retrying delete":            forWebhook,
	"pulumi:pulumi:Stack":        "Plan: ",
	"^C received":                "Interrupt received",
	"update failed":              "interrupted; it is safe to apply again",
	"failed to become available": "context deadline exceeded",
	`User "guest" cannot patch resource "trees"`:      `User "guest" cannot get resource "trees"`,
	"Verify that any required CRDs have been created": "does not serve kind Tree",
	// The control, which is a kubectl_manifest.
	"no matches for kind": "isn't valid for cluster",
	// Helm's failed install is in no state, so it is done again, and not finished.
	"does not run its post-install hooks": "is installed again",
}

// workspace is what the front keeps of a site's root configuration.
type workspace struct {
	env []string
	// last is the configuration that is on the disk, and providers are those that init has installed for it.
	last      *configuration
	providers []string
	running   atomic.Pointer[os.Process]
}

func (s *site) workspaceDir() string { return s.stack.Auto.Workspace().WorkDir() }

func runTerraform(s *site, op operation, p program) rig.Result {
	if _, err := os.Stat(filepath.Join(s.workspaceDir(), "main.tf.json")); err != nil {
		s.workspace = &workspace{env: tofu.Env(s)}
	}
	w := s.workspace
	if op == destroy || op == refresh {
		p = w.last.program
	}
	w.last = s.configure(p, w.last)
	check(os.WriteFile(filepath.Join(s.workspaceDir(), "main.tf.json"), must(json.MarshalIndent(w.last.blocks, "", " ")), 0o600))
	// Only init installs providers, and it reads each of them whole.
	if slices.Equal(w.providers, w.last.providers) {
		rig.Output(s, s.terraform("get"))
	} else {
		w.providers = w.last.providers
		rig.Output(s, s.terraform("init"))
	}

	command := s.terraform(map[operation][]string{
		preview: {"plan"}, up: {"apply", "-auto-approve"}, deploy: {"apply", "-auto-approve"},
		destroy: {"destroy", "-auto-approve"}, refresh: {"apply", "-auto-approve", "-refresh-only"},
	}[op]...)
	// A provider speaks of its waits only in the log.
	command.Env = append(command.Env, "TF_LOG_PROVIDER=WARN")
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	result := s.stack.Watch(command, w.running.Store)
	w.running.Store(nil)
	result.Changes = plannedIn(result.Output)
	return result
}

func (s *site) terraform(args ...string) *exec.Cmd {
	command := exec.CommandContext(s.stack.Context, s.front.terraform, append(args, "-no-color")...)
	command.Dir, command.Env = s.workspaceDir(), slices.Concat(os.Environ(), s.cluster.Env(), s.workspace.env)
	return command
}

var plannedStep = regexp.MustCompile(`(?m)^ +# (\S+) (?:will be|must be) (create|update|replace|destroy)`)

// plannedIn counts releases and objects, as Pulumi does. What an install adds to them counts only where nothing else changes.
func plannedIn(output string) map[string]int {
	main, others := map[string]int{}, map[string]int{}
	for _, step := range plannedStep.FindAllStringSubmatch(output, -1) {
		counts := others
		if strings.Contains(step[1], "helm_release.") || strings.Contains(step[1], "crd2sdk_object.") {
			counts = main
		}
		counts[strings.Replace(step[2], "destroy", "delete", 1)]++
	}
	if len(main) == 0 {
		return others
	}
	return main
}

// kill ends the running command and its providers, which have a process group of their own.
func (w *workspace) kill() {
	if process := w.running.Load(); process != nil {
		_ = syscall.Kill(-process.Pid, syscall.SIGKILL) // It may just have ended.
	}
}

// savedResource is an entry of the state.
type savedResource struct {
	Module, Type, Name string
	Instances          []struct {
		Dependencies []string
		Attributes   struct{ Name string }
	}
}

func (r savedResource) address() string {
	return strings.TrimPrefix(r.Module+"."+r.Type+"."+r.Name, ".")
}

func (s *site) terraformState() []savedResource {
	var state struct{ Resources []savedResource }
	check(json.Unmarshal(must(os.ReadFile(filepath.Join(s.workspaceDir(), "terraform.tfstate"))), &state))
	return state.Resources
}

// terraformEdges has all that a resource depends on, since Terraform saves indirect dependencies too.
func (s *site) terraformEdges() map[string][]string {
	names, of := map[string]string{}, map[string][]string{}
	for name, address := range s.workspace.last.addresses {
		names[address] = name
	}
	for _, r := range s.terraformState() {
		if name := names[r.address()]; name != "" {
			of[name] = nil
			for _, address := range r.Instances[0].Dependencies {
				if other := names[address]; other != "" {
					of[name] = append(of[name], other)
				}
			}
		}
	}
	return of
}

// event respells a pair of words for wantOrder. The first ends in a resource's name.
func (w *workspace) event(pulumi [2]string) [2]string {
	words := strings.Fields(pulumi[0])
	verbs := map[string]string{"creating": "Creating", "created": "Creation complete", "deleting": "Destroying", "deleted": "Destruction complete"}
	return [2]string{w.last.addresses[words[len(words)-1]] + ": ", verbs[pulumi[1]]}
}
