package terraform_test

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig/certmanager"
)

// onTheRig adapts the example to a cluster in which no pod runs.
const onTheRig = `
module "cert_manager" {
  helm_wait       = false
  startupapicheck = { enabled = false }
  webhook         = { url = { host = %q } }
}

module "ingress_nginx" {
  helm_wait  = false
  controller = { replicaCount = 2, admissionWebhooks = { enabled = false } }
}
`

func TestExampleInOneApply(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	c := w.cluster
	webhook := certmanager.NewWebhook(t, c)
	ingress := "testdata/ingress-nginx"
	if corpus := os.Getenv("CORPUS"); corpus != "" {
		ingress = filepath.Join(corpus, "ingress-nginx", "chart")
	}
	w.generate("generated/cert-manager", &config.Config{Name: "cert-manager", Chart: config.Chart{Ref: certmanager.Chart(t)}})
	w.generate("generated/ingress-nginx", &config.Config{Name: "ingress-nginx", Chart: config.Chart{Ref: ingress}})
	w.write("providers.tf", w.read(filepath.Join(w.dir, "generated/cert-manager/providers.tf")))
	w.write("main.tf", w.read(rig.Path("examples/terraform/main.tf")))
	w.write("rig_override.tf", fmt.Sprintf(onTheRig, webhook.Host))
	w.write("terraform.tfvars", `email = "private@example.com"`)
	w.run(0, "init")

	// The chart refuses its two switches for CRDs together, so the module must yield to the caller's.
	w.write("switch_override.tf", `module "cert_manager" { installCRDs = true }`)
	w.plan(changes, "-out=plan")
	expectHidden(t, w.run(0, "show", "-json", "plan"), `{\"crds\":{\"enabled\":true`)
	w.write("switch_override.tf", "")

	planned := w.plan(changes, "-out=plan")
	expectText(t, w.run(0, "show", "-json", "plan"), `{\"crds\":{\"enabled\":true`)
	expectText(t, planned, `ingressClassName = "nginx"`, "email = (sensitive value)")
	expectHidden(t, planned, "private@")

	var output bytes.Buffer
	apply := w.command("apply", "plan")
	apply.Stdout, apply.Stderr = &output, &output
	w.must(apply.Start())
	certmanager.InjectCA(t, c, "cert-manager", webhook)
	rig.Eventually(t, "the second release", func() bool { return c.Get(t, "/apis/networking.k8s.io/v1/ingressclasses/nginx", nil) })
	time.Sleep(3 * time.Second)
	const issuer = "/apis/cert-manager.io/v1/clusterissuers/acme"
	if c.Get(t, issuer, nil) {
		t.Error("the issuer got in without its webhook")
	}
	webhook.Set(rig.Up)
	up := time.Now()
	if err := apply.Wait(); err != nil {
		t.Fatalf("%v\n%s", err, &output)
	}
	t.Logf("the apply ended %s after the webhook came up", time.Since(up).Round(time.Second))
	got := c.Kubectl(t, "get", "certificate", "web", "-o", "jsonpath={.spec.issuerRef}")
	if got != `{"group":"cert-manager.io","kind":"ClusterIssuer","name":"acme"}` || !c.Get(t, "/apis/networking.k8s.io/v1/ingressclasses/nginx", nil) {
		t.Errorf("the certificate's issuer is %s, or the ingress class is missing", got)
	}
	w.plan(noChanges)

	c.Send(t, http.MethodPatch, issuer, `{"spec": {"acme": {"email": "by-hand@example.com"}}}`)
	expectText(t, w.apply(), "module.issuer.crd2sdk_object.this will be updated in-place", "0 added, 1 changed, 0 destroyed")
	if got := c.Kubectl(t, "get", "clusterissuer", "acme", "-o", "jsonpath={.spec.acme.email}"); got != "private@example.com" {
		t.Errorf("the drift was not undone: %s", got)
	}

	destroyed := w.destroy()
	expectHidden(t, destroyed, "private@")
	rest := destroyed
	for _, event := range []string{
		"module.certificate.crd2sdk_object.this: Destruction complete", "module.issuer.crd2sdk_object.this: Destroying",
		"module.issuer.crd2sdk_object.this: Destruction complete", "module.cert_manager.helm_release.this: Destroying",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, event); !found {
			t.Fatalf("%q is missing or out of order:\n%s", event, destroyed)
		}
	}
	if c.Get(t, issuer, nil) || !c.Get(t, rig.CRDs+"clusterissuers.cert-manager.io", nil) {
		t.Error("a destroy must remove the issuer and keep its CRD")
	}
}
