package pipeline_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"sync"
	"testing"
)

// npmRegistry holds the versions of one package. Like the real one, it refuses to take a version twice.
type npmRegistry struct {
	mu       sync.Mutex
	document npmDocument
	archives map[string][]byte
}

type npmDocument struct {
	Name        string                           `json:"name"`
	Tags        map[string]string                `json:"dist-tags"`
	Versions    map[string]json.RawMessage       `json:"versions"`
	Attachments map[string]struct{ Data []byte } `json:"_attachments,omitempty"`
}

// newNPMRegistry returns a registry on loopback, and the environment in which npm knows no other.
func newNPMRegistry(t *testing.T) (*npmRegistry, []string) {
	registry := &npmRegistry{archives: map[string][]byte{}}
	server := httptest.NewServer(registry)
	t.Cleanup(server.Close)
	home := t.TempDir()
	return registry, []string{
		"npm_config_registry=" + server.URL + "/", "NPM_CONFIG_REGISTRY=" + server.URL + "/", "npm_config_userconfig=" + home + "/npmrc",
		"npm_config_cache=" + home, "npm_config_update_notifier=false", "npm_config_audit=false", "npm_config_fund=false",
	}
}

func (r *npmRegistry) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch archive := r.archives[path.Base(request.URL.Path)]; {
	case request.Method == http.MethodPut:
		w.WriteHeader(r.publish(request))
	case archive != nil:
		_, _ = w.Write(archive)
	case request.URL.Path == "/"+r.document.Name:
		_ = json.NewEncoder(w).Encode(r.document)
	default:
		http.NotFound(w, request)
	}
}

func (r *npmRegistry) publish(request *http.Request) (status int) {
	var sent npmDocument
	if request.Header.Get("Authorization") != "Bearer npm-secret" || json.NewDecoder(request.Body).Decode(&sent) != nil {
		return http.StatusUnauthorized
	}
	for name, attachment := range sent.Attachments {
		if r.archives[path.Base(name)] != nil {
			return http.StatusForbidden
		}
		r.archives[path.Base(name)] = attachment.Data
	}
	maps.Copy(sent.Versions, r.document.Versions)
	sent.Attachments = nil
	r.document = sent
	return http.StatusOK
}

func (r *npmRegistry) manifest(version string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return string(r.document.Versions[version])
}
