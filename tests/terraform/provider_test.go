package terraform_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

const requirement = `
terraform {
  required_providers {
    crd2sdk = { source = "crd2sdk/crd2sdk" }
  }
}
`

func configMap(name string) string {
	return fmt.Sprintf(`resource "crd2sdk_object" %q { manifest = { apiVersion = "v1", kind = "ConfigMap", metadata = { name = %[1]q } } }`+"\n", name)
}

func (w *workspace) hasConfigMap(name string) bool {
	return w.cluster.Get(w.t, "/api/v1/namespaces/default/configmaps/"+name, nil)
}

func (w *workspace) variable(name string) string {
	at := slices.IndexFunc(w.env, func(pair string) bool { return strings.HasPrefix(pair, name+"=") })
	return strings.TrimPrefix(w.env[at], name+"=")
}

// The provider is found with an empty CLI configuration. Were it not, init would ask a registry, so that is given a dead proxy.
func TestOneCommandInstallsTheProvider(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"tofu", "terraform"} {
		w := newWorkspace(t)
		w.write("empty.tfrc", "")
		w.program, w.env = program, append(w.env, "TF_CLI_CONFIG_FILE="+filepath.Join(w.dir, "empty.tfrc"), "HTTPS_PROXY=http://127.0.0.1:1", "NO_PROXY=", "no_proxy=")
		install := func() string {
			command := exec.CommandContext(t.Context(), "terraform-provider-crd2sdk", "install")
			command.Env = append(os.Environ(), w.env...)
			return rig.Output(t, command)
		}
		first := install()
		w.write("main.tf", requirement+configMap("installed"))
		w.run(0, "init")
		if again := install(); again != first {
			t.Errorf("the same build was installed as another version:\n%s%s", first, again)
		}
		w.plan(changes)
	}
}

func TestOnlyANamedClusterIsUsed(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	home := filepath.Join(w.variable("HOME"), ".kube")
	w.must(os.MkdirAll(home, 0o700))
	w.must(os.WriteFile(filepath.Join(home, "config"), []byte(w.read(w.cluster.Kubeconfig)), 0o600))
	w.write("main.tf", requirement+configMap("guessed"))
	w.run(0, "init")
	// KUBECONFIG is set too.
	if expectText(t, w.failedApply(), "names no cluster"); w.hasConfigMap("guessed") {
		t.Error("the provider has guessed a kubeconfig")
	}

	admin, err := clientcmd.BuildConfigFromFlags("", w.cluster.Kubeconfig)
	w.must(err)
	ca := fmt.Sprintf("insecure = %v\ncluster_ca_certificate = %q", admin.Insecure, admin.CAData)
	if admin.CAFile != "" {
		ca = fmt.Sprintf("cluster_ca_certificate = file(%q)", admin.CAFile)
	}
	credential := fmt.Sprintf(`{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": %q}}`, admin.BearerToken)
	for name, settings := range map[string]string{
		"home":    `config_path = "~/.kube/config"`,
		"token":   fmt.Sprintf("host = %q\n%s\ntoken = %q", admin.Host, ca, admin.BearerToken),
		"unknown": "config_paths = [terraform_data.file.output]",
		"exec": fmt.Sprintf("host = %q\n%s\nexec {\napi_version = \"client.authentication.k8s.io/v1\"\ncommand = \"sh\"\nargs = [\"-c\", \"echo $SAID\"]\nenv = { SAID = %q }\n}",
			admin.Host, ca, credential),
	} {
		w.write("main.tf", fmt.Sprintf("%s%sprovider \"crd2sdk\" {\n%s\n}\nresource \"terraform_data\" \"file\" { input = [%q, %q][1] }\n",
			requirement, configMap(name), settings, name, w.cluster.Kubeconfig))
		if w.apply(); !w.hasConfigMap(name) {
			t.Errorf("%s: nothing was written", name)
		}
		w.destroy()
	}
}
