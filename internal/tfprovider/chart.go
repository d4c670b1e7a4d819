package tfprovider

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/action"
	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/cli"
	"helm.sh/helm/v4/pkg/engine"
	"helm.sh/helm/v4/pkg/getter"
	"helm.sh/helm/v4/pkg/registry"
	repo "helm.sh/helm/v4/pkg/repo/v1"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"github.com/crd2sdk/crd2sdk/templates/go/decide"
)

// address is a chart as helm_release takes it.
type address struct{ chart, repository, version, username, password string }

func isOnDisk(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

func (a address) hasIndex() bool {
	return strings.Contains(a.repository, "://") && !registry.IsOCI(a.repository)
}

// unshadow gives a chart of a repository its whole address where a folder has its name. Helm 3 would install that folder.
func (a address) unshadow() (address, error) {
	if !a.hasIndex() || !isOnDisk(a.chart) {
		return a, nil
	}
	found, err := repo.FindChartInRepoURL(a.repository, a.chart, getter.Getters(), repo.WithChartVersion(a.version), repo.WithUsernamePassword(a.username, a.password))
	if err != nil {
		return a, a.cannotFetch(err)
	}
	from, fromErr := url.Parse(a.repository)
	to, toErr := url.Parse(found)
	if a.password != "" && (fromErr != nil || toErr != nil || from.Scheme != to.Scheme || from.Host != to.Host) {
		return a, fmt.Errorf("./%s would be installed in place of the repository's chart; give it another name", a.chart)
	}
	a.chart, a.repository = found, ""
	return a, nil
}

func (a address) cannotFetch(err error) error {
	message := err.Error()
	for _, address := range []string{a.repository, a.chart} {
		if parsed, err := url.Parse(address); err == nil && parsed.User != nil {
			message = strings.ReplaceAll(message, parsed.User.String()+"@", "")
		}
	}
	return fmt.Errorf("cannot fetch the chart, and so cannot tell which CRDs it has: %s", message)
}

// fetch returns the path of the chart that helm_release will install.
func (a address) fetch() (string, error) {
	settings := cli.New()
	options := []registry.ClientOption{registry.ClientOptCredentialsFile(settings.RegistryConfig)}
	if a.password != "" {
		options = append(options, registry.ClientOptBasicAuth(a.username, a.password))
	}
	client, err := registry.NewClient(options...)
	if err != nil {
		return "", err
	}
	install, name := action.NewInstall(&action.Configuration{RegistryClient: client}), a.chart
	install.Version, install.Username, install.Password = a.version, a.username, a.password
	if a.hasIndex() {
		install.RepoURL = a.repository
	} else if registry.IsOCI(a.repository) || a.repository != "" && !strings.Contains(name, "/") {
		name = strings.TrimSuffix(a.repository, "/") + "/" + name
	}
	file, err := install.LocateChart(name, settings)
	if err != nil {
		return "", a.cannotFetch(err)
	}
	return file, nil
}

// rendering is one pass of Helm's engine.
type rendering struct {
	file    string
	values  *chartValues
	release common.ReleaseOptions
	cluster *rest.Config
	// apis, if there are any, stand in for those of the cluster, in which `lookup` then finds nothing.
	apis    []string
	offline bool
}

// errNoRendering hides the cause, which may quote a secret value. Helm reports it if the chart is really at fault.
var errNoRendering = errors.New("the chart does not render")

// render returns the objects of the templates, hooks included, and those of the crds/ folders.
func (r rendering) render(ctx context.Context) (objects, folders []decide.Tree, err error) {
	capabilities, err := r.capabilities()
	if err != nil {
		return nil, nil, cannotLookUp("cluster's APIs", err)
	}
	chart, err := loader.Load(r.file)
	if err != nil {
		return nil, nil, err
	}
	values, renderer := r.values.forHelm(), engine.New(r.cluster)
	if r.offline {
		renderer = engine.Engine{}
	}
	var (
		top   common.Values
		files map[string]string
	)
	if err = chartutil.ProcessDependencies(chart, values); err == nil {
		top, err = util.ToRenderValuesWithSchemaValidation(chart, values, r.release, capabilities, true)
	}
	if err == nil {
		files, err = renderer.RenderWithContext(ctx, chart, top)
	}
	if err != nil {
		return nil, nil, errNoRendering
	}
	objects = []decide.Tree{}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if path.Base(name) != "NOTES.txt" {
			objects = append(objects, decide.ParseObjects(files[name])...)
		}
	}
	for _, crd := range chart.CRDObjects() {
		folders = append(folders, decide.ParseObjects(string(crd.File.Data))...)
	}
	return objects, folders, nil
}

func (r rendering) capabilities() (*common.Capabilities, error) {
	client, err := discovery.NewDiscoveryClientForConfig(r.cluster)
	if err != nil {
		return nil, err
	}
	server, err := client.ServerVersion()
	if err != nil {
		return nil, err
	}
	capabilities := common.DefaultCapabilities.Copy()
	capabilities.KubeVersion = common.KubeVersion{Version: server.GitVersion, Major: server.Major, Minor: server.Minor}
	if r.offline {
		capabilities.APIVersions = slices.Concat(capabilities.APIVersions, r.apis)
	} else {
		capabilities.APIVersions, err = action.GetVersionSet(client)
	}
	return capabilities, err
}
