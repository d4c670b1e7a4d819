package terraform_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// byHand is a root configuration of the user's own. Its modules use the cluster "west", and the default is another.
// passed is the provider that they get beside helm, if any.
func byHand(name, east, west string, hasOurs bool, passed string) string {
	var out strings.Builder
	fmt.Fprintf(&out, `terraform {
  required_providers {
    helm    = { source = "hashicorp/helm" }
    kubectl = { source = "alekc/kubectl" }
    crd2sdk = { source = "crd2sdk/crd2sdk" }
  }
}
provider "helm" {
  alias      = "west"
  kubernetes = { config_path = %q }
}
`, west)
	if hasOurs {
		fmt.Fprintf(&out, "provider \"crd2sdk\" { config_path = %q }\n", east)
	}
	aliased := "kubectl"
	if passed == "crd2sdk" {
		aliased = passed
	}
	if passed != "" {
		passed += " = " + passed + ".west"
	}
	fmt.Fprintf(&out, `provider %q {
  alias       = "west"
  config_path = %q
}
module "operator" {
  source    = "./sdk/modules/chart"
  providers = { helm = helm.west, %[3]s }
}
module "tool" {
  source     = "./sdk/modules/%[4]s/v1/tool"
  providers  = { %[3]s }
  metadata   = { name = "saw" }
  spec       = { weight = sensitive(424242) }
  depends_on = [module.operator]
}
`, aliased, west, passed, name)
	return out.String()
}

func TestReleasedStateMovesOnlyToItsOwnCluster(t *testing.T) {
	t.Parallel()
	rig.Need(t, "crd2sdk-released")
	east := rig.New(t)
	for _, program := range []string{"tofu", "terraform"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			w := newWorkspace(t)
			w.program = program
			west, chart := w.cluster.Kubeconfig, w.chart(program, "1.0.0", map[string]string{"crds/tools.yaml": toolsCRD(program, "weight")})
			rig.Output(t, exec.CommandContext(t.Context(), "crd2sdk-released", "generate", "--name", program, "--chart", chart, "--terraform-out", filepath.Join(w.dir, "sdk")))
			w.write("main.tf", byHand(program, east.Kubeconfig, west, false, "kubectl"))
			w.run(0, "init")
			w.apply()
			uids := func() string {
				return w.cluster.Kubectl(t, "get", "crd/tools."+program+".example.com", "tools."+program+".example.com/saw", "configmap/"+program, "-o", "jsonpath={.items[*].metadata.uid}")
			}
			before := uids()

			w.generate("sdk", &config.Config{Name: program, Chart: config.Chart{Ref: chart}})
			expectText(t, w.run(1, "init"), "Provider type mismatch")
			// The user gets rid of that error, and forgets the rest.
			w.write("main.tf", byHand(program, east.Kubeconfig, west, false, ""))
			w.run(0, "init")
			expectText(t, w.failedApply(), "names no cluster")
			w.write("main.tf", byHand(program, east.Kubeconfig, west, true, ""))
			expectText(t, w.failedApply(), "Configure crd2sdk as kubectl was")
			expectText(t, w.run(1, "apply", "-auto-approve", "-refresh=false"), "Configure crd2sdk as kubectl was", "Configure both for the same cluster")
			if east.Get(t, rig.CRDs+"tools."+program+".example.com", nil) {
				t.Error("a run wrote to the other cluster")
			}

			w.write("main.tf", byHand(program, east.Kubeconfig, west, true, "crd2sdk"))
			output := w.apply()
			expectText(t, output, " 0 destroyed")
			expectHidden(t, output, "424242")
			if w.plan(noChanges); uids() != before {
				t.Errorf("the objects were %s, and are %s", before, uids())
			}
			expectHidden(t, w.cluster.Kubectl(t, "get", "crd/tools."+program+".example.com", "tools."+program+".example.com/saw", "-o", "json"), "crd2sdk-revision")
			expectHidden(t, w.read(filepath.Join(w.dir, "terraform.tfstate")), "alekc/kubectl")
		})
	}
}
