package scenarios

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// sdkFolders are those of the samples and fixtures, which hold a crd2sdk.yaml each.
func sdkFolders() []string {
	fixtures, _ := filepath.Glob("../internal/sdks/*/crd2sdk.yaml")
	folders := []string{"crds/orchard", "crds/cert-manager"}
	for _, fixture := range fixtures {
		folders = append(folders, filepath.Join("tests/scenarios", filepath.Dir(fixture)))
	}
	return folders
}

// drive has a driver in another language run a program, through that language's Automation API.
func (s *site) drive(command *exec.Cmd, op operation, p program) rig.Result {
	folder := s.TempDir()
	request, changes := filepath.Join(folder, "request.json"), filepath.Join(folder, "changes.json")
	check(os.WriteFile(request, must(json.Marshal(object{
		"stackName": s.stack.Auto.Name(), "workDir": s.stack.Auto.Workspace().WorkDir(), "operation": op, "program": p, "changesFile": changes,
		"parallel": s.stack.Parallel, "continueOnError": s.stack.ContinueOnError, "refresh": s.stack.RefreshFirst,
	})), 0o600))

	command.Args, command.Env = append(command.Args, request), append(command.Environ(), s.cluster.Env()...)
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	result := s.stack.Drive(command)
	if counts, err := os.ReadFile(changes); err == nil {
		check(json.Unmarshal(counts, &result.Changes))
		result.Changes = rig.RealChanges(result.Changes)
	}
	return result
}

func upperCamel(name string) string { return strings.ToUpper(name[:1]) + name[1:] }

func lowerCamel(name string) string { return name }

func snake(name string) (spelled string) {
	for _, letter := range strings.Split(name, "") {
		if letter != strings.ToLower(letter) {
			spelled += "_"
		}
		spelled += strings.ToLower(letter)
	}
	return spelled
}
