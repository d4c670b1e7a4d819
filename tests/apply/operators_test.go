package apply_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig/certmanager"
)

// firstRun installs an operator and its resources with one command, and reports whether all of it went in.
// It then removes the CRDs and webhooks, so that the next run finds the operator missing again.
type firstRun func(seed uint64, program string, args ...string) (ok bool, output string)

func certManagerRun(t *testing.T, c *rig.Cluster) firstRun {
	rig.Need(t, "helm")
	webhook, chart := certmanager.NewWebhook(t, c), certmanager.Chart(t)
	runs := 0
	return func(seed uint64, program string, args ...string) (bool, string) {
		runs++
		home := fmt.Sprint("cert-manager-", runs)
		rendered, err := c.Command(t, "helm", "template", "cert-manager", chart, "--namespace", home, "--set",
			"crds.enabled=true,startupapicheck.enabled=false,webhook.url.host="+webhook.Host+",global.leaderElection.namespace="+home).Output()
		if err != nil {
			t.Fatal(err)
		}
		p := start(t, c, shuffled(seed, stream(string(rendered), namespace(home),
			`{apiVersion: cert-manager.io/v1, kind: ClusterIssuer, metadata: {name: selfsigned}, spec: {selfSigned: {}}}`,
			`{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: web, namespace: `+home+`},
  spec: {secretName: web-tls, dnsNames: [example.com], issuerRef: {name: selfsigned, kind: ClusterIssuer}}}`)), program, args...)

		// The operator's pods start a while after their manifests arrive, and the CA is injected later still.
		rig.Eventually(t, "the webhook configuration", func() bool { return c.Get(t, rig.Webhooks+"cert-manager-webhook", nil) })
		time.Sleep(2 * time.Second)
		webhook.Set(rig.Up)
		time.Sleep(time.Second)
		before := webhook.Requests()
		certmanager.InjectCA(t, c, "cert-manager", webhook)

		ok := p.exitCode() == 0 && webhook.Requests() > before &&
			c.Get(t, "/apis/cert-manager.io/v1/clusterissuers/selfsigned", nil) &&
			c.Get(t, "/apis/cert-manager.io/v1/namespaces/"+home+"/certificates/web", nil)
		c.Kubectl(t, "delete", "validatingwebhookconfigurations,mutatingwebhookconfigurations,crds", "-l", "app.kubernetes.io/instance=cert-manager")
		webhook.Set(rig.Down)
		return ok, p.output()
	}
}

func traefikRun(t *testing.T, c *rig.Cluster) firstRun {
	corpus := os.Getenv("CORPUS")
	if corpus == "" {
		t.Skip("needs $CORPUS")
	}
	files, _ := filepath.Glob(filepath.Join(corpus, "traefik", "crds", "traefik.io_*.yaml"))
	var crds []string
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		crds = append(crds, string(data))
	}
	return func(seed uint64, program string, args ...string) (bool, string) {
		route := `{apiVersion: traefik.io/v1alpha1, kind: IngressRoute, metadata: {name: web},
  spec: {routes: [{kind: Rule, match: "Host(\"example.com\")", services: [{name: web, port: 80}]}]}}`
		p := start(t, c, shuffled(seed, stream(stream(crds...), route)), program, args...)
		ok := p.exitCode() == 0 && c.Get(t, "/apis/traefik.io/v1alpha1/namespaces/default/ingressroutes/web", nil)
		start(t, c, stream(crds...), "kubectl", "delete").expect(0)
		return ok, p.output()
	}
}

var operators = map[string]func(*testing.T, *rig.Cluster) firstRun{"cert-manager": certManagerRun, "Traefik": traefikRun}

func TestFirstRunSucceedsWhereKubectlFails(t *testing.T) {
	t.Parallel()
	for name, prepare := range operators {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run := prepare(t, rig.Shared(t))
			if ok, output := run(1, crd2sdk, "apply"); !ok {
				t.Errorf("crd2sdk apply failed:\n%s", output)
			}
			if ok, output := run(1, "kubectl", "apply", "--server-side", "--cache-dir", t.TempDir()); ok || !strings.Contains(output, "no matches for kind") {
				t.Errorf("the control must fail for want of a CRD:\n%s", output)
			}
		})
	}
}

func TestKustomizeExample(t *testing.T) {
	t.Parallel()
	c := rig.Shared(t)
	p := start(t, c, "", crd2sdk, "apply", "-k", rig.Path("examples/kustomize")).expect(0)
	want := "backup.storage.example.com/nightly serverside-applied\n"
	if got := p.stdout.String(); !strings.HasSuffix(got, want) || strings.Count(got, "\n") != 3 || p.stderr.String() != "" {
		t.Errorf("want a line for each object, the backup last, and nothing else:\n%s", p.output())
	}
	start(t, c, "", crd2sdk, "wait", "-k", rig.Path("examples/kustomize")).expect(0, "nightly would be accepted")
}
