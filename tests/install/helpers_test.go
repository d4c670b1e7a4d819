// Package install_test checks the components that install a chart and CRDs, under mocks and on a real API server.
package install_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

const releaseType = "kubernetes:helm.sh/v3:Release"

type metadata struct {
	UID                 string
	Labels, Annotations map[string]string
	DeletionTimestamp   string
}

func chartFolder(sdk string) string { return rig.Path("tests/internal/sdks/" + sdk + "/chart") }

// publish serves versions of a test chart from a chart repository, and returns its address.
func publish(t *testing.T, sdk string, versions ...string) string {
	t.Helper()
	c, err := loader.Load(chartFolder(sdk))
	check(t, err)
	dir := t.TempDir()
	index := fmt.Sprintf("apiVersion: v1\nentries:\n  %s:\n", c.Name())
	for _, version := range versions {
		c.Metadata.Version = version
		file, err := chartutil.Save(c, dir)
		check(t, err)
		index += fmt.Sprintf("    - {apiVersion: v2, name: %s, version: %s, urls: [%s]}\n", c.Name(), version, filepath.Base(file))
	}
	check(t, os.WriteFile(filepath.Join(dir, "index.yaml"), []byte(index), 0o600))
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	t.Cleanup(server.Close)
	return server.URL
}

// live returns the metadata of the object at an API path, which must be there to stay.
func live(t *testing.T, c *rig.Cluster, path string) metadata {
	t.Helper()
	var object struct{ Metadata metadata }
	if !c.Get(t, path, &object) || object.Metadata.DeletionTimestamp != "" {
		t.Fatalf("%s is gone", path)
	}
	return object.Metadata
}

// bystander creates an object that no stack owns, and returns a check that it is still the same one.
func bystander(t *testing.T, c *rig.Cluster, group, kind string) (survives func()) {
	t.Helper()
	collection := "/apis/" + group + "/v1/namespaces/default/" + strings.ToLower(kind) + "s"
	c.Kubectl(t, "wait", "--for=condition=Established", "crd/"+strings.ToLower(kind)+"s."+group)
	c.Send(t, http.MethodPost, collection, fmt.Sprintf(`{"apiVersion": "%s/v1", "kind": %q, "metadata": {"name": "bystander"}}`, group, kind))
	uid := live(t, c, collection+"/bystander").UID
	return func() {
		t.Helper()
		if live(t, c, collection+"/bystander").UID != uid {
			t.Fatalf("the %s of another owner was replaced", kind)
		}
	}
}

// release returns the outputs of a stack's release.
func release(t *testing.T, s *rig.Stack) map[string]any {
	t.Helper()
	for _, r := range s.Resources() {
		if r.Type == releaseType {
			return r.Outputs
		}
	}
	t.Fatal("the stack has no release")
	return nil
}

func settled(t *testing.T, s *rig.Stack, program pulumi.RunFunc) {
	t.Helper()
	if preview := s.Preview(program).Must(t); len(preview.Changes) > 0 {
		t.Fatalf("the next preview is not empty: %v\n%s", preview.Changes, preview.Output)
	}
}

func nothingReplaced(t *testing.T, result rig.Result) {
	t.Helper()
	if result.Must(t); result.Changes["replace"]+result.Changes["delete"] > 0 {
		t.Fatalf("changes: %v\n%s", result.Changes, result.Output)
	}
}

func refused(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Fatalf("want an error with %q, got %v", word, err)
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func only[T any](_ T, err error) error { return err }
