// Package tofu runs OpenTofu and Terraform with the providers of .tools, and no registry.
package tofu

import (
	"testing"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// Env returns the variables that give either a home of its own, in which it finds only those providers.
func Env(t testing.TB) []string {
	t.Helper()
	rig.Need(t, "tofu", "terraform", "terraform-provider-crd2sdk")
	return []string{"HOME=" + t.TempDir(), "TF_CLI_CONFIG_FILE=" + rig.Path(".tools/terraformrc"), "TF_INPUT=0", "TF_IN_AUTOMATION=1", "CHECKPOINT_DISABLE=1"}
}
