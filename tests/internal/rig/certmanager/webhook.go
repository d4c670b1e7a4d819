// Package certmanager runs cert-manager's real webhook for tests. It is apart from package rig because it is
// slow to link.
package certmanager

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	webhook "github.com/cert-manager/cert-manager/test/webhook"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// NewWebhook starts the real webhook behind a front that the test switches, and that starts Down.
// Install the chart with webhook.url.host set to its Host, and call [InjectCA].
func NewWebhook(t *testing.T, c *rig.Cluster) *rig.Webhook {
	t.Helper()
	server, stop := webhook.StartWebhookServer(t, []string{"--kubeconfig", c.Kubeconfig})
	t.Cleanup(stop)
	target, err := url.Parse(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(server.CAPEM)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport = &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}
	return rig.NewWebhookFor(t, proxy)
}

// InjectCA does the work of the cainjector, once a release of the given full name has been installed.
func InjectCA(t *testing.T, c *rig.Cluster, release string, w *rig.Webhook) {
	t.Helper()
	for _, kind := range []string{"validating", "mutating"} {
		path := "/apis/admissionregistration.k8s.io/v1/" + kind + "webhookconfigurations/" + release + "-webhook"
		rig.Eventually(t, path, func() bool { return c.Get(t, path, nil) })
		c.Send(t, http.MethodPatch, path, `[{"op": "add", "path": "/webhooks/0/clientConfig/caBundle", "value": "`+w.CABundle+`"}]`)
	}
}

// Chart returns the read-only folder of the chart in cert-manager's Go module.
func Chart(t testing.TB) string {
	t.Helper()
	dir, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", "github.com/cert-manager/cert-manager").Output()
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(strings.TrimSpace(string(dir)), "deploy", "charts", "cert-manager")
}
