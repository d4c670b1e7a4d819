package scenarios

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// fixture returns the place of a file among the test SDKs' inputs.
func fixture(name string) string { return rig.Path("tests/internal/sdks/" + name) }

func fixtureText(name string) string { return string(must(os.ReadFile(fixture(name)))) }

// publish serves versions of a test SDK's chart from a chart repository, and returns its address.
func (s *site) publish(sdk string, versions ...string) string {
	c, dir := must(loader.Load(fixture(sdk+"/chart"))), s.TempDir()
	index := fmt.Sprintf("apiVersion: v1\nentries:\n  %s:\n", c.Name())
	for _, version := range versions {
		c.Metadata.Version = version
		index += fmt.Sprintf("    - {apiVersion: v2, name: %s, version: %s, urls: [%s]}\n", c.Name(), version, filepath.Base(must(chartutil.Save(c, dir))))
	}
	check(os.WriteFile(filepath.Join(dir, "index.yaml"), []byte(index), 0o600))
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	s.Cleanup(server.Close)
	return server.URL
}

// helm runs Helm itself against the cluster.
func (s *site) helm(args ...string) string {
	s.Helper()
	rig.Need(s, "helm")
	return rig.Output(s, s.cluster.Command(s, "helm", args...))
}

// handKept is what a hand-kept package registers: a component, and below it a release with a random name.
func handKept(token, chart, repo, version string) program {
	return program{
		{Form: component, Type: token, Name: chart},
		{Form: bare, Type: releaseToken, Name: chart + "-helm", Parent: chart, Args: object{"chart": chart, "version": version, "repositoryOpts": object{"repo": repo}}},
	}
}
