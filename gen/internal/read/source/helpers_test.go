package source

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crd2sdk/crd2sdk/gen/config"
)

// newReader returns a reader for a fresh folder, with an empty cache and none of the user's Helm settings.
func newReader(t *testing.T, chart config.Chart) (*Reader, string) {
	t.Helper()
	t.Setenv("HELM_REPOSITORY_CONFIG", filepath.Join(t.TempDir(), "repositories.yaml"))
	dir := t.TempDir()
	return &Reader{Config: &config.Config{File: filepath.Join(dir, config.FileName), Chart: chart}, CacheDir: t.TempDir()}, dir
}

func write(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func withUser(url, user string) string { return strings.Replace(url, "://", "://"+user+"@", 1) }

func chartYAML(version string) string {
	return "apiVersion: v2\nname: demo\nversion: " + version + "\nappVersion: " + version + "\n"
}

func packaged(t *testing.T, files ...string) string {
	t.Helper()
	var data bytes.Buffer
	zipped := gzip.NewWriter(&data)
	archive := tar.NewWriter(zipped)
	for i := 0; i < len(files); i += 2 {
		err := archive.WriteHeader(&tar.Header{Name: "demo/" + files[i], Size: int64(len(files[i+1]))})
		if _, writeErr := archive.Write([]byte(files[i+1])); err != nil || writeErr != nil {
			t.Fatal(err, writeErr)
		}
	}
	if err := errors.Join(archive.Close(), zipped.Close()); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

// wantError also holds every message against the word that these tests use for credentials.
func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got error %v, want one with %q and no secret", err, want)
	}
}
