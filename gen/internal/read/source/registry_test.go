package source

import (
	"errors"
	"fmt"
	"net/http"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/internal/lock"
)

// pullOnly serves one tag of a chart, and refuses to list tags.
func pullOnly(t *testing.T, tag string) string {
	archive := packaged(t, "Chart.yaml", chartYAML("1.0.0"))
	manifest := fmt.Sprintf(`{"layers": [{"mediaType": "application/tar+gzip", "digest": %q, "size": %d}]}`, digest([]byte(archive)), len(archive))
	url := serve(t, func(w http.ResponseWriter, req *http.Request) {
		body := map[string]string{tag: manifest, digest([]byte(archive)): archive}[path.Base(req.URL.Path)]
		switch {
		case strings.HasSuffix(req.URL.Path, "/tags/list"):
			w.WriteHeader(http.StatusForbidden)
		case body == "":
			w.WriteHeader(http.StatusNotFound)
		default:
			w.Header().Set("Content-Type", "application/vnd.oci.image.manifest.v1+json")
			w.Header().Set("Docker-Content-Digest", digest([]byte(body)))
			http.ServeContent(w, req, "", time.Time{}, strings.NewReader(body))
		}
	})
	return strings.Replace(url, "http:", "oci:", 1) + "/charts/demo"
}

func TestAnExactVersionNeedsNoListOfTags(t *testing.T) {
	for tag, asked := range map[string]string{"1.0.0": "v1.0.0", "v1.0.0": "1.0.0", "1.0.0_a": "1.0.0+a"} {
		r, _ := newReader(t, config.Chart{Ref: pullOnly(t, tag), Version: asked})
		if c, err := r.Chart(t.Context()); err != nil || c.Locked.Version != strings.ReplaceAll(tag, "_", "+") {
			t.Errorf("%s: got %+v, %v", asked, c, err)
		}
		if _, err := r.Find(t.Context(), "2.0.0"); !errors.Is(err, ErrNoVersion) {
			t.Errorf("a missing version: %v", err)
		}
		_, err := r.Find(t.Context(), "~1.0")
		wantError(t, err, "denied access")
	}
}

func TestCRDsFromARegistryAreLocked(t *testing.T) {
	r, _ := newReader(t, config.Chart{})
	ref := pullOnly(t, "1.0.0") + ":1.0.0"
	in, err := r.ReadCRDs(t.Context(), withUser(ref, "me:hunter2"))
	if err != nil || in.Chart.Name() != "demo" || in.Source != ref {
		t.Fatalf("got %+v, %v", in, err)
	}
	r.Lock = &lock.Lock{Inputs: []lock.Input{{Source: ref, Digest: digest(nil)}}}
	_, err = r.ReadCRDs(t.Context(), ref)
	wantError(t, err, "--update-lock")
}
