package source

import (
	"cmp"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/internal/lock"
	"github.com/crd2sdk/crd2sdk/internal/helmrepo"
	"github.com/crd2sdk/crd2sdk/internal/urltext"
)

func TestPublicAndStorable(t *testing.T) {
	for _, test := range [][3]string{
		{"https://me:p%40ss@host/a.yaml", "https://host/a.yaml", "https://host/a.yaml"},
		{"https://me:p@ss@host/pkg@1.0/a", "https://host/pkg@1.0/a", "https://host/pkg@1.0/a"},
		{"https://token@host/{version}/a?ref=v1&sig=x", "https://host/{version}/a?ref=v1", "https://host/{version}/a?ref=v1"},
		{"https://me:${A}@host/a?token=${B}&key=x", "https://host/a", "https://me:${A}@host/a?token=${B}"},
		{"crds/a@b?.yaml", "crds/a@b?.yaml", "crds/a@b?.yaml"},
	} {
		stored, err := Storable(test[0])
		if got := [3]string{test[0], urltext.Public(test[0]), stored}; err != nil || got != test {
			t.Errorf("got %q, %v; want %q", got, err, test)
		}
	}
	for _, ref := range []string{"https://me:hunter2/x@host/a", "https://me:hunter2#x@host/a", "https://me:hunter2?x@host/a", "https://me:1/hunter2@host/a"} {
		_, err := Storable(ref)
		wantError(t, err, "https://host/a: not a valid URL")
	}
}

func TestDownloadFailuresNameTheCauseAndNoSecret(t *testing.T) {
	r, _ := newReader(t, config.Chart{})
	closed := httptest.NewServer(nil)
	closed.Close()
	url := serve(t, func(w http.ResponseWriter, request *http.Request) {
		switch request.URL.Path {
		case "/denied":
			w.WriteHeader(http.StatusUnauthorized)
		case "/huge":
			w.Header().Set("Content-Length", "999999999")
		case "/cut":
			w.Header().Set("Content-Length", "10")
		case "/slow":
			<-request.Context().Done()
		case "/loop":
			http.Redirect(w, request, request.URL.String(), http.StatusFound)
		case "/away":
			http.Redirect(w, request, closed.URL+"?signature=hunter2", http.StatusFound)
		default:
			http.NotFound(w, request)
		}
	})
	for path, want := range map[string]string{
		"/denied": "the server answered 401 Unauthorized; give credentials", "/gone": "the server answered 404 Not Found",
		"/huge": "larger than the limit", "/cut": "unexpected EOF", "/slow": "not downloaded within 50ms",
		"/loop": "too many redirects", "/away": "dial tcp",
	} {
		if r.Timeout = 0; path == "/slow" {
			r.Timeout = 50 * time.Millisecond
		}
		_, err := r.Read(t.Context(), withUser(url, "me:hunter2")+path+"?token=hunter2")
		wantError(t, err, url+path+": "+want)
	}
}

func TestCredentialsComeFromVariablesAndStayWithTheirServer(t *testing.T) {
	r, _ := newReader(t, config.Chart{})
	mirror := serve(t, func(w http.ResponseWriter, request *http.Request) {
		fmt.Fprintf(w, "[%s%s]", request.Header.Get("Authorization"), request.Referer())
	})
	url := serve(t, func(w http.ResponseWriter, request *http.Request) {
		if _, password, _ := request.BasicAuth(); password != "a/b c" || request.FormValue("token") != password {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		http.Redirect(w, request, mirror, http.StatusFound)
	})
	ref := withUser(url, "me:${CRD2SDK_TEST_TOKEN}") + "/a.yaml?token=${CRD2SDK_TEST_TOKEN}"
	_, err := r.Read(t.Context(), ref)
	wantError(t, err, "need ${CRD2SDK_TEST_TOKEN}, which is not set")

	t.Setenv("CRD2SDK_TEST_TOKEN", "a/b c")
	in, err := r.Read(t.Context(), ref)
	if err != nil || string(in.Files[0].Data) != "[]" || !strings.HasPrefix(in.Source, url+"/a.yaml#query-") || in.Files[0].Name != url+"/a.yaml" {
		t.Errorf("got %+v, %v", in, err)
	}
}

func TestCacheAndLockOfAURL(t *testing.T) {
	r, _ := newReader(t, config.Chart{})
	var version, requests, bodies atomic.Int32
	url := serve(t, func(w http.ResponseWriter, request *http.Request) {
		requests.Add(1)
		etag := fmt.Sprintf(`"%d"`, version.Load())
		if w.Header().Set("ETag", etag); request.Header.Get("If-None-Match") == etag {
			w.WriteHeader(http.StatusNotModified)
			return
		}
		bodies.Add(1)
		_, _ = io.WriteString(w, etag)
	})
	read := func(want string) *Input {
		t.Helper()
		in, err := r.Read(t.Context(), url)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprintf("%s, %d requests, %d bodies", in.Files[0].Data, requests.Load(), bodies.Load()); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		return in
	}
	read(`"0", 1 requests, 1 bodies`)
	in := read(`"0", 2 requests, 1 bodies`)
	r.Lock = &lock.Lock{Inputs: []lock.Input{{Source: in.Source, Digest: in.Digest()}}}
	version.Add(1)
	read(`"0", 2 requests, 1 bodies`)

	write(t, "", map[string]string{r.cachePath("content", in.Digest()): "damaged"})
	_, err := r.Read(t.Context(), url)
	wantError(t, err, url+" has changed since it was locked")
	r.Lock = r.Lock.WithoutDigests()
	read(`"1", 4 requests, 2 bodies`)
}

func TestURLsThatPrintAlikeAreLockedApart(t *testing.T) {
	r, _ := newReader(t, config.Chart{})
	url := serve(t, func(w http.ResponseWriter, request *http.Request) { _, _ = io.WriteString(w, request.FormValue("id")) })
	r.Lock = &lock.Lock{}
	for _, id := range []string{"1", "2", "1"} {
		in, err := r.Read(t.Context(), url+"/download?id="+id)
		if err != nil || string(in.Files[0].Data) != id {
			t.Fatalf("id %s: got %+v, %v", id, in, err)
		}
		r.Lock.Inputs = append(r.Lock.Inputs, lock.Input{Source: in.Source, Digest: in.Digest()})
	}
}

// publish writes a chart repository with the given versions of one chart.
func publish(t *testing.T, dir string, versions ...string) {
	index := "apiVersion: v1\nentries:\n  demo:\n"
	for _, version := range versions {
		archive := packaged(t, "Chart.yaml", chartYAML(version))
		write(t, dir, map[string]string{"files/demo-" + version + ".tgz": archive})
		index += fmt.Sprintf("  - {version: %s, digest: %s, urls: [files/demo-%[1]s.tgz]}\n", version, strings.TrimPrefix(digest([]byte(archive)), "sha256:"))
	}
	write(t, dir, map[string]string{"index.yaml": index})
}

func TestRepositoryVersions(t *testing.T) {
	r, dir := newReader(t, config.Chart{})
	publish(t, filepath.Join(dir, "charts"), "v1.9.0", "v1.10.0", "v2.0.0-rc.1", "v0.5.0")
	write(t, dir, map[string]string{"charts/files/demo-v0.5.0.tgz": "changed", "site/index.yaml": "<!doctype html>\n<p>a: b: c"})
	url := serve(t, http.FileServer(http.Dir(dir)).ServeHTTP)
	for _, test := range []struct {
		chart config.Chart
		want  string
	}{
		{config.Chart{}, "v1.10.0"},
		{config.Chart{Version: "1.9.0"}, "v1.9.0"},
		{config.Chart{Version: "~1.9"}, "v1.9.0"},
		{config.Chart{Constraint: "<1.10"}, "v1.9.0"},
		{config.Chart{Version: "2.0.0-rc.1"}, "v2.0.0-rc.1"},
		{config.Chart{Repo: "-", Ref: url + "/charts/files/demo-v1.9.0.tgz"}, "v1.9.0"},
		{config.Chart{Version: "3.0.0"}, "the chart has no version 3.0.0; it has v2.0.0-rc.1, v1.10.0, v1.9.0, v0.5.0"},
		{config.Chart{Version: "0.5.0"}, "the archive is corrupt or was replaced"},
		{config.Chart{Ref: "demp"}, `no chart "demp"; did you mean "demo"?`},
		{config.Chart{Repo: url + "/site"}, "/site/index.yaml: this is an HTML page"},
	} {
		r.Config.Chart = test.chart
		r.Config.Chart.Ref = cmp.Or(test.chart.Ref, "demo")
		r.Config.Chart.Repo = strings.TrimPrefix(cmp.Or(test.chart.Repo, url+"/charts"), "-")
		if chart, err := r.Chart(t.Context()); err != nil {
			wantError(t, err, test.want)
		} else if chart.Locked.Version != test.want || chart.Chart.Metadata.Version != test.want {
			t.Errorf("%+v: got %+v, want %s", test.chart, chart.Locked, test.want)
		}
	}
}

func TestRepositoryWithHelmsCredentialsAndAuthority(t *testing.T) {
	r, dir := newReader(t, config.Chart{Ref: "demo"})
	publish(t, dir, "1.0.0")
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if _, password, _ := request.BasicAuth(); password != "hunter2" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		http.FileServer(http.Dir(dir)).ServeHTTP(w, request)
	}))
	defer server.Close()
	authority := filepath.Join(dir, "ca.pem")
	write(t, "", map[string]string{
		authority:                           string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})),
		os.Getenv("HELM_REPOSITORY_CONFIG"): fmt.Sprintf("repositories:\n- {name: ours, url: %q, username: me, password: hunter2, caFile: %q}\n", server.URL, authority),
	})
	r.Config.Chart.Repo, r.Config.Chart.Ref, _ = helmrepo.ExpandAlias("ours/demo")
	if chart, err := r.Chart(t.Context()); err != nil || chart.Repo != server.URL || chart.Ref != "demo" || chart.Chart.Metadata.Version != "1.0.0" {
		t.Errorf("got %+v, %v", chart, err)
	}
}
