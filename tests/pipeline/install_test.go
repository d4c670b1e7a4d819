package pipeline_test

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestInstalledBinaryKnowsItsVersionAndCompletes(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	contains(t, f.run("crd2sdk --version"), toolVersion)
	contains(t, f.run("crd2sdk completion bash"), "__complete")
	contains(t, f.run("crd2sdk __complete generate --go-"), "--go-out", "--go-module")
}

func TestGoGenerate(t *testing.T) {
	t.Parallel()
	withRun := newFolder(t)
	withRun.copy("examples/go-generate", ".")
	withRun.replace("main.go", "generate crd2sdk", "generate go run "+toolMain+"@"+toolVersion)
	withRun.run("go generate ./...")
	if text := withRun.read("go.mod"); strings.Contains(text, "crd2sdk") {
		t.Errorf("crd2sdk became a dependency:\n%s", text)
	}
	withRun.pinDependencies()
	withRun.run("go list -mod=mod -export ./...") // Compiles, and spares the linking.

	withTool := newFolder(t)
	withTool.copy("examples/go-generate", ".")
	withTool.replace("main.go", "generate crd2sdk", "generate go tool crd2sdk")
	withTool.run("go get -tool " + toolMain + "@" + toolVersion)
	withTool.run("go generate ./...")
	withTool.in("snapshots").unchanged(withRun.in("snapshots").files())

	installed := newFolder(t)
	installed.copy("examples/go-generate", ".")
	installed.run("go generate ./...")
	installed.in("snapshots").unchanged(withRun.in("snapshots").files())
}

func TestReleaseConfiguration(t *testing.T) {
	t.Parallel()
	need(t, "goreleaser")
	f := newFolder(t)
	f.run("git init")
	f.run("git remote add origin https://" + toolModule)
	f.run("goreleaser check", filepath.Join(checkout, ".goreleaser.yaml"), filepath.Join(checkout, "cmd/terraform-provider-crd2sdk/goreleaser.yaml"))
}

// TestDocsListEveryFlag keeps the reference in step with the commands that take a configuration.
func TestDocsListEveryFlag(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	page := (&folder{t: t, dir: checkout}).read("docs/cli.md")
	for _, command := range []string{"generate", "init", "check", "bump"} {
		for line := range strings.Lines(f.run("crd2sdk __complete " + command + " --")) {
			if flag, _, _ := strings.Cut(line, "\t"); strings.HasPrefix(flag, "--") && !strings.Contains(page, "`"+flag) {
				t.Errorf("docs/cli.md lacks %s of %s", flag, command)
			}
		}
	}
}
