// Package tofu runs OpenTofu with the providers of .tools, and no registry.
package tofu

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// Env returns the variables that give OpenTofu a home of its own, in which it finds only those providers.
func Env(t testing.TB) []string {
	t.Helper()
	rig.Need(t, "tofu")
	home := t.TempDir()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	tofu, _ := exec.LookPath("tofu")
	mirror := filepath.Join(home, "mirror")
	// conda-forge files both providers under hashicorp.
	for name, owner := range map[string]string{"helm": "hashicorp", "kubectl": "alekc"} {
		builds, _ := filepath.Glob(filepath.Join(filepath.Dir(tofu), "..", "plugins", "*", "*", name, "*", "*", "terraform-provider-*"))
		if len(builds) == 0 {
			t.Fatalf("the %s provider is not beside %s; run make test", name, tofu)
		}
		below := strings.Split(filepath.ToSlash(builds[0]), "/")
		link := filepath.Join(mirror, "registry.opentofu.org", owner, filepath.Join(below[len(below)-4:]...))
		must(os.MkdirAll(filepath.Dir(link), 0o777))
		must(os.Symlink(builds[0], link))
	}
	must(os.WriteFile(filepath.Join(home, "tofurc"), fmt.Appendf(nil, "provider_installation {\n  filesystem_mirror { path = %q }\n}\n", mirror), 0o666))
	return []string{"HOME=" + home, "TF_CLI_CONFIG_FILE=" + filepath.Join(home, "tofurc"), "TF_INPUT=0", "TF_IN_AUTOMATION=1"}
}
