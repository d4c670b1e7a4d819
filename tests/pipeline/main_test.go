// Package pipeline_test uses crd2sdk as a provider repository does: installed from a git URL, and run outside the
// checkout against chart repositories, a registry and git remotes on this machine.
package pipeline_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

const (
	toolModule = "github.com/crd2sdk/crd2sdk"
	toolMain   = toolModule + "/cmd/crd2sdk"
	sdkRepo    = "example.com/cert-manager-sdk.git"
)

var (
	// checkout is the top of this repository.
	checkout string
	// hosts stands in for the web: git finds https://HOST/PATH in hosts/HOST/PATH.
	hosts string
	// toolVersion is the tag of the crd2sdk that is published there, and installed.
	toolVersion string
)

func TestMain(m *testing.M) {
	if err := runInstalled(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runInstalled(m *testing.M) (err error) {
	if checkout, err = filepath.Abs("../.."); err != nil {
		return err
	}
	work, err := os.MkdirTemp("", "crd2sdk-pipeline")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(work)) }()
	hosts = filepath.Join(work, "hosts")

	var setup script
	setup.run("go", "mod", "download")
	cache := setup.run("go", "env", "GOMODCACHE")
	// The shared module and build caches spare a rebuild of every dependency. What is published here leaves them again.
	forgetPublished(cache)
	defer forgetPublished(cache)
	for name, value := range map[string]string{
		"GOPROXY": "off", "GOSUMDB": "off", "GOPRIVATE": toolModule + "," + sdkRepo, "GOWORK": "off",
		"GOBIN": filepath.Join(work, "bin"), "PATH": filepath.Join(work, "bin") + string(os.PathListSeparator) + os.Getenv("PATH"),
		"GIT_CONFIG_GLOBAL": filepath.Join(work, "gitconfig"), "GIT_CONFIG_NOSYSTEM": "1", "GIT_ALLOW_PROTOCOL": "file:https",
	} {
		setup.err = errors.Join(setup.err, os.Setenv(name, value))
	}
	for key, value := range map[string]string{
		"url.file://" + hosts + "/.insteadOf": "https://", "user.name": "test", "user.email": "test@example.com", "init.defaultBranch": "main",
	} {
		setup.run("git", "config", "--global", key, value)
	}
	publishTool(&setup)
	setup.run("go", "install", "-C", work, toolMain+"@"+toolVersion)
	if setup.err == nil {
		m.Run()
	}
	return setup.err
}

// publishTool tags the working tree in a new repository. The tag comes from the content, so that an unchanged
// tree is not compiled twice.
func publishTool(s *script) {
	repo := filepath.Join(hosts, toolModule)
	s.run("git", "init", "--bare", repo)
	git := func(args ...string) string {
		return s.run("git", append([]string{"--git-dir", repo, "--work-tree", checkout}, args...)...)
	}
	git("add", "--all", "--", ".", ":!tests", ":!docs", ":!examples")
	git("commit", "--message", "Release")
	number, _ := strconv.ParseUint(fmt.Sprintf("%.7s", git("write-tree")), 16, 32)
	toolVersion = fmt.Sprintf("%s%d", testVersions, number)
	git("tag", toolVersion)
}

// testVersions starts every version of crd2sdk that these tests publish.
const testVersions = "v0.0.999"

func forgetPublished(cache string) {
	for _, pattern := range []string{
		toolModule + "@" + testVersions + "*", "cache/download/" + toolModule + "/@v/" + testVersions + "*", "cache/download/" + toolModule + "/@v/list",
		sdkRepo + "*", "cache/download/" + sdkRepo, "cache/vcs/*.info",
	} {
		matches, _ := filepath.Glob(filepath.Join(cache, pattern))
		for _, path := range matches {
			if clone, isClone := strings.CutSuffix(path, ".info"); isClone && filepath.Base(filepath.Dir(path)) == "vcs" {
				remote, _ := os.ReadFile(path)
				if !strings.HasSuffix(string(remote), toolModule) && !strings.Contains(string(remote), strings.TrimSuffix(sdkRepo, ".git")) {
					continue
				}
				_ = os.RemoveAll(clone)
			}
			_ = exec.Command("chmod", "-R", "u+w", path).Run() // Go makes modules read-only.
			_ = os.RemoveAll(path)
		}
	}
}

// script runs commands in the checkout until one fails.
type script struct{ err error }

func (s *script) run(program string, args ...string) string {
	if s.err != nil {
		return ""
	}
	command := exec.Command(program, args...)
	command.Dir, command.Stderr = checkout, &strings.Builder{}
	output, err := command.Output()
	if err != nil {
		s.err = fmt.Errorf("%s: %w\n%s", command, err, command.Stderr)
	}
	return strings.TrimSpace(string(output))
}
