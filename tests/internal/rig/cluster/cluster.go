// Package cluster runs a Kubernetes control plane on loopback: etcd, kube-apiserver, and the controllers that
// deletes need. No kubelet runs, so no pod does. Start at [Start].
package cluster

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Programs must be on PATH.
var Programs = []string{"etcd", "kube-apiserver", "kube-controller-manager", "kubectl", "pulumi", "pulumi-resource-kubernetes"}

const startTimeout = 3 * time.Minute

// Cluster is a running control plane.
type Cluster struct {
	// URL is the API server's address.
	URL string
	// Kubeconfig is the file of an administrator, and GuestKubeconfig that of a user with no roles.
	Kubeconfig, GuestKubeconfig string

	dir      string
	token    string
	client   *http.Client
	cleanups []func()
}

// Start returns a cluster that is ready for requests.
func Start() (*Cluster, error) { return StartWithout("ServiceAccount") }

// StartWithout is [Start] with the given admission plugins off, in place of the one that asks pods for a service account.
func StartWithout(plugins ...string) (*Cluster, error) {
	dir, err := os.MkdirTemp("", "crd2sdk-cluster-")
	if err != nil {
		return nil, err
	}
	c := &Cluster{dir: dir, token: rand.Text()}
	c.Kubeconfig, c.GuestKubeconfig = c.path("kubeconfig"), c.path("guest-kubeconfig")
	if err := c.start(plugins); err != nil {
		c.Stop()
		return nil, err
	}
	return c, nil
}

// Stop ends the cluster's processes and removes its files.
func (c *Cluster) Stop() {
	for _, cleanup := range slices.Backward(c.cleanups) {
		cleanup()
	}
	c.cleanups = nil
	_ = os.RemoveAll(c.dir) // a temporary folder
}

// Env returns the variables that point kubectl, Helm and Pulumi at this cluster, and away from the user's files.
func (c *Cluster) Env() []string {
	return []string{
		"KUBECONFIG=" + c.Kubeconfig,
		"KUBECACHEDIR=" + c.path("kube-cache"),
		"HELM_CACHE_HOME=" + c.path("helm"), "HELM_CONFIG_HOME=" + c.path("helm"), "HELM_DATA_HOME=" + c.path("helm"),
		"PATH=" + c.path("bin") + string(os.PathListSeparator) + os.Getenv("PATH"),
		"PULUMI_HOME=" + c.path("pulumi-home"),
		"PULUMI_BACKEND_URL=file://" + c.path("pulumi-state"),
		"PULUMI_CONFIG_PASSPHRASE=test",
		"PULUMI_SKIP_UPDATE_CHECK=true",
		"PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true",
		"PULUMI_DISABLE_REGISTRY_RESOLVE=true",
	}
}

// Do sends a request as the administrator. The body of a PATCH is a JSON merge patch, or a JSON patch if it is a list.
func (c *Cluster) Do(ctx context.Context, method, path string, body []byte) (status int, answer []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, method, c.URL+path, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	contentType := "application/json"
	if method == http.MethodPatch {
		contentType = "application/merge-patch+json"
		if bytes.HasPrefix(body, []byte("[")) {
			contentType = "application/json-patch+json"
		}
	}
	request.Header.Set("Content-Type", contentType)
	request.Header.Set("Authorization", "Bearer "+c.token)
	response, err := c.client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	answer, err = io.ReadAll(response.Body)
	return response.StatusCode, answer, errors.Join(err, response.Body.Close())
}

func (c *Cluster) path(name string) string { return filepath.Join(c.dir, name) }

func (c *Cluster) start(disabled []string) error {
	var ports [3]*Port
	for i := range ports {
		port, err := Reserve()
		if err != nil {
			return err
		}
		ports[i], c.cleanups = port, append(c.cleanups, port.Release)
	}
	etcd, peer := "http://"+ports[0].Address, "http://"+ports[1].Address
	c.URL = "https://" + ports[2].Address
	if err := c.writeFiles(); err != nil {
		return err
	}
	err := errors.Join(
		c.spawn("etcd", "--data-dir", c.path("etcd"), "--listen-client-urls", etcd, "--advertise-client-urls", etcd,
			"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer, "--unsafe-no-fsync"),
		c.spawn("kube-apiserver", "--etcd-servers", etcd, "--cert-dir", c.dir,
			"--bind-address", "127.0.0.1", "--advertise-address", "127.0.0.1", "--secure-port", fmt.Sprint(ports[2].Number),
			"--endpoint-reconciler-type", "none", "--service-cluster-ip-range", "10.96.0.0/16",
			// Looks up a webhook's endpoints, of which there are none, instead of dialling a cluster IP.
			"--enable-aggregator-routing",
			"--authorization-mode", "RBAC", "--token-auth-file", c.path("tokens.csv"),
			"--disable-admission-plugins", strings.Join(disabled, ","), "--enable-priority-and-fairness=false",
			"--service-account-issuer", c.URL, "--service-account-key-file", c.path("accounts.key"),
			"--service-account-signing-key-file", c.path("accounts.key")))
	if err != nil {
		return err
	}
	if err := c.awaitReady(); err != nil {
		return fmt.Errorf("the API server did not start: %w\n%s\n%s", err, c.logTail("etcd"), c.logTail("kube-apiserver"))
	}
	// The provider deletes in the foreground, which never ends without the garbage collector.
	return c.spawn("kube-controller-manager", "--kubeconfig", c.Kubeconfig, "--controllers", "garbagecollector,namespace",
		"--leader-elect=false", "--secure-port", "0", "--kube-api-qps", "200", "--kube-api-burst", "400")
}

func (c *Cluster) writeFiles() error {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return err
	}
	guestToken := rand.Text()
	kubeconfig := func(token string) string {
		return fmt.Sprintf(`apiVersion: v1
kind: Config
current-context: rig
clusters: [{name: rig, cluster: {server: %q, certificate-authority: %q}}]
users: [{name: rig, user: {token: %q}}]
contexts: [{name: rig, context: {cluster: rig, user: rig}}]
`, c.URL, c.path("apiserver.crt"), token)
	}
	for file, content := range map[string]string{
		c.path("accounts.key"): string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})),
		c.path("tokens.csv"):   c.token + ",admin,admin,system:masters\n" + guestToken + ",guest,guest\n",
		c.Kubeconfig:           kubeconfig(c.token),
		c.GuestKubeconfig:      kubeconfig(guestToken),
	} {
		err = errors.Join(err, os.WriteFile(file, []byte(content), 0o600))
	}
	err = errors.Join(err, os.Mkdir(c.path("pulumi-state"), 0o700), os.Mkdir(c.path("bin"), 0o700))
	if provider := os.Getenv("KUBERNETES_PROVIDER"); provider != "" && err == nil {
		if provider, err = filepath.Abs(provider); err != nil {
			return err
		}
		if _, err := os.Stat(provider); err != nil {
			return fmt.Errorf("KUBERNETES_PROVIDER: %w", err)
		}
		return os.Symlink(provider, c.path("bin/pulumi-resource-kubernetes"))
	}
	return err
}

func (c *Cluster) awaitReady() error {
	ctx, cancel := context.WithTimeout(context.Background(), startTimeout)
	defer cancel()
	for {
		err := c.probe(ctx)
		if err == nil || ctx.Err() != nil {
			return err
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func (c *Cluster) probe(ctx context.Context) error {
	// The API server writes its own certificate as it starts.
	certificate, err := os.ReadFile(c.path("apiserver.crt"))
	if err != nil {
		return err
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(certificate)
	c.client = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true}}
	for _, path := range []string{"/readyz", "/api/v1/namespaces/default"} {
		if status, answer, err := c.Do(ctx, http.MethodGet, path, nil); status != http.StatusOK {
			c.client.CloseIdleConnections()
			return errors.Join(err, fmt.Errorf("%s: %s", path, answer))
		}
	}
	return nil
}

func (c *Cluster) logTail(program string) string {
	log, _ := os.ReadFile(c.path(program + ".log")) // no log is an empty tail
	lines := strings.Split(string(log), "\n")
	return program + ":\n" + strings.Join(lines[max(0, len(lines)-15):], "\n")
}
