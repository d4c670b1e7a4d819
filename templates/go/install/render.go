package install

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/utilities"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/templates/go/decide"
)

// rendering holds the arguments of the provider's `helm template`, which every SDK's helm.v3.Chart calls.
type rendering struct {
	Chart       string `json:"chart,omitempty"`
	Path        string `json:"path,omitempty"`
	Version     string `json:"version,omitempty"`
	ReleaseName string `json:"release_name"`
	Namespace   string `json:"namespace"`
	Values      any    `json:"values"`
	// SkipFolders leaves out the CRDs of crds/ folders. APIs stand in for those of the cluster, if there are any.
	SkipFolders bool     `json:"skip_crd_rendering"`
	APIs        []string `json:"api_versions,omitempty"`
	Fetch       struct {
		Repo     string `json:"repo,omitempty"`
		Username string `json:"username,omitempty"`
		Password string `json:"password,omitempty"`
		CAFile   string `json:"ca_file,omitempty"`
		CertFile string `json:"cert_file,omitempty"`
		KeyFile  string `json:"key_file,omitempty"`
	} `json:"fetch_opts"`
}

// rendering returns the one that gives the objects of the release, hooks included.
func (r *request) rendering() rendering {
	inputs := resource.NewProperty(r.inputs)
	option := func(key string) string { return text(inputs, "repositoryOpts", key) }
	out := rendering{Chart: text(inputs, "chart"), Version: text(inputs, "version"), ReleaseName: r.id.Name, Namespace: r.id.Namespace, SkipFolders: true}
	out.Values = plain(r.values, "unknown")
	out.Fetch.Repo, out.Fetch.Username, out.Fetch.Password = option("repo"), option("username"), option("password")
	out.Fetch.CAFile, out.Fetch.CertFile, out.Fetch.KeyFile = option("caFile"), option("certFile"), option("keyFile")
	if _, err := os.Stat(out.Chart); out.Fetch.Repo == "" && (err == nil || filepath.IsAbs(out.Chart) || strings.HasPrefix(out.Chart, ".")) {
		out.Chart, out.Path = "", out.Chart
	}
	return out
}

// errNoRendering hides the cause, which may quote a secret value. Helm reports it if the chart is really at fault.
var errNoRendering = errors.New("the chart does not render outside Helm, as when it needs `lookup`")

func (in *installation) render(what rendering) (objects []decide.Tree, err error) {
	data, err := json.Marshal(what)
	if err != nil || !in.hasCluster() {
		return nil, errNoRendering
	}
	args := struct {
		Options string `pulumi:"jsonOpts"`
	}{string(data)}
	var answer struct {
		Objects []any `pulumi:"result"`
	}
	options := utilities.PkgInvokeDefaultOpts([]pulumi.InvokeOption{pulumi.Parent(in.component), in.version()})
	if _, err := in.ctx.InvokePackageRaw("kubernetes:helm:template", args, &answer, "", options...); err != nil {
		return nil, errNoRendering
	}
	objects = []decide.Tree{}
	for _, object := range answer.Objects {
		objects = append(objects, decide.Tree{Root: object}.Unlisted()...)
	}
	return objects, nil
}
