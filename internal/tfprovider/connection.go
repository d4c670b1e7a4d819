package tfprovider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	framework "github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	kubeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/crd2sdk/crd2sdk/internal/apply"
)

// textSettings have the names and the environment variables that the Kubernetes and Helm providers give them.
var textSettings = map[string]struct {
	variable, description string
	sensitive             bool
}{
	"config_path":              {"KUBE_CONFIG_PATH", "The kubeconfig file.", false},
	"config_context":           {"KUBE_CTX", "The context to use, if not the current one.", false},
	"config_context_auth_info": {"KUBE_CTX_AUTH_INFO", "The user to take from the kubeconfig.", false},
	"config_context_cluster":   {"KUBE_CTX_CLUSTER", "The cluster to take from the kubeconfig.", false},
	"host":                     {"KUBE_HOST", "The address of the API server.", false},
	"tls_server_name":          {"KUBE_TLS_SERVER_NAME", "The name that the server's certificate has.", false},
	"cluster_ca_certificate":   {"KUBE_CLUSTER_CA_CERT_DATA", "The server's CA, in PEM.", false},
	"client_certificate":       {"KUBE_CLIENT_CERT_DATA", "The client's certificate, in PEM.", false},
	"client_key":               {"KUBE_CLIENT_KEY_DATA", "The client's key, in PEM.", true},
	"token":                    {"KUBE_TOKEN", "A bearer token.", true},
	"username":                 {"KUBE_USER", "The name for basic authentication.", false},
	"password":                 {"KUBE_PASSWORD", "The password for basic authentication.", true},
	"proxy_url":                {"KUBE_PROXY_URL", "The proxy for all requests.", false},
}

func (*provider) Schema(_ context.Context, _ framework.SchemaRequest, resp *framework.SchemaResponse) {
	resp.Schema.Attributes = map[string]schema.Attribute{
		"config_paths": schema.ListAttribute{Optional: true, ElementType: types.StringType, Description: "Kubeconfig files to merge."},
		"insecure":     schema.BoolAttribute{Optional: true, Description: "Whether to take any certificate from the server."},
		"wait_timeout": schema.StringAttribute{Optional: true, Description: "How long to wait for an operator, such as 15m."},
	}
	for name, setting := range textSettings {
		resp.Schema.Attributes[name] = schema.StringAttribute{Optional: true, Sensitive: setting.sensitive, Description: setting.description}
	}
	resp.Schema.Blocks = map[string]schema.Block{"exec": schema.ListNestedBlock{
		Description: "A command that prints the credentials.",
		NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
			"api_version": schema.StringAttribute{Required: true},
			"command":     schema.StringAttribute{Required: true},
			"args":        schema.ListAttribute{Optional: true, ElementType: types.StringType},
			"env":         schema.MapAttribute{Optional: true, ElementType: types.StringType},
		}},
	}}
}

// connection is made at its first use, so that a plan which reads nothing needs no cluster.
type connection struct {
	settings attributes
	// isUnknown marks a plan in which the settings are yet to be computed.
	isUnknown bool

	mu     sync.Mutex
	config *rest.Config
	client *apply.Client
}

var errNoCluster = errors.New(`the provider "crd2sdk" names no cluster. Give it config_path or host, as the provider "helm" has; ` +
	"it never guesses a kubeconfig")

func (c *connection) connect(ctx context.Context) (*apply.Client, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.client != nil {
		return c.client, nil
	} else if c.isUnknown {
		return nil, errors.New(`the configuration of the provider "crd2sdk" is not known until apply`)
	}
	config, err := c.restConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errNoCluster
	} else if err != nil {
		return nil, fmt.Errorf(`the provider "crd2sdk": %w`, err)
	}
	client, err := apply.Connect(ctx, config)
	if err == nil {
		c.config, c.client = config, client
	}
	return client, err
}

func (c *connection) setting(name string) string {
	return cmp.Or(c.settings.text(name), os.Getenv(textSettings[name].variable))
}

func (c *connection) restConfig() (*rest.Config, error) {
	loaded, err := c.kubeconfig()
	if err != nil {
		return nil, err
	}
	o := &clientcmd.ConfigOverrides{
		CurrentContext: c.setting("config_context"),
		Context:        api.Context{AuthInfo: c.setting("config_context_auth_info"), Cluster: c.setting("config_context_cluster")},
		ClusterInfo: api.Cluster{
			TLSServerName: c.setting("tls_server_name"), CertificateAuthorityData: []byte(c.setting("cluster_ca_certificate")),
			ProxyURL: c.setting("proxy_url"), InsecureSkipTLSVerify: c.settings.flag("insecure"),
		},
		AuthInfo: api.AuthInfo{
			ClientCertificateData: []byte(c.setting("client_certificate")), ClientKeyData: []byte(c.setting("client_key")),
			Token: c.setting("token"), Username: c.setting("username"), Password: c.setting("password"),
		},
	}
	if c.settings["insecure"].IsNull() {
		o.ClusterInfo.InsecureSkipTLSVerify, _ = strconv.ParseBool(os.Getenv("KUBE_INSECURE"))
	}
	if host := c.setting("host"); host != "" {
		address, _, err := rest.DefaultServerURL(host, "", kubeschema.GroupVersion{}, true)
		if err != nil {
			return nil, err
		}
		o.ClusterInfo.Server = address.String()
	}
	for _, block := range itemsOf(c.settings["exec"]) {
		exec := attributesOf(block)
		o.AuthInfo.Exec = &api.ExecConfig{
			APIVersion: exec.text("api_version"), Command: exec.text("command"), Args: exec.texts("args"), InteractiveMode: api.NeverExecInteractiveMode,
		}
		env := attributesOf(exec["env"])
		for _, name := range slices.Sorted(maps.Keys(env)) {
			o.AuthInfo.Exec.Env = append(o.AuthInfo.Exec.Env, api.ExecEnvVar{Name: name, Value: env.text(name)})
		}
	}
	// This client, unlike the deferred one, does not turn to the cluster that the process runs in.
	return clientcmd.NewNonInteractiveClientConfig(*loaded, o.CurrentContext, o, nil).ClientConfig()
}

// kubeconfig is empty unless the user has named a file.
func (c *connection) kubeconfig() (*api.Config, error) {
	paths := slices.DeleteFunc(append([]string{c.settings.text("config_path")}, c.settings.texts("config_paths")...), func(path string) bool { return path == "" })
	if len(paths) == 0 {
		paths = filepath.SplitList(cmp.Or(os.Getenv("KUBE_CONFIG_PATHS"), c.setting("config_path")))
	}
	for i, path := range paths {
		if below, inHome := strings.CutPrefix(filepath.ToSlash(path), "~/"); inHome {
			home, err := os.UserHomeDir()
			if err != nil {
				return nil, err
			}
			paths[i] = filepath.Join(home, below)
		}
	}
	rules := clientcmd.ClientConfigLoadingRules{Precedence: paths}
	if len(paths) == 1 {
		rules = clientcmd.ClientConfigLoadingRules{ExplicitPath: paths[0]}
	}
	return rules.Load()
}
