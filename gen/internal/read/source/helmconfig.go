package source

import (
	"cmp"
	"crypto/tls"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"k8s.io/client-go/transport"

	"github.com/crd2sdk/crd2sdk/internal/download"
	"github.com/crd2sdk/crd2sdk/internal/helmrepo"
	"github.com/crd2sdk/crd2sdk/internal/urltext"
)

// helmRepository returns the saved repository whose settings apply to target: the closest one above it, or else
// the configured one, under the rule by which Helm passes credentials to a chart's address.
func helmRepository(target *url.URL, configured string) (helmrepo.Repo, error) {
	repos, err := helmrepo.Saved()
	var found helmrepo.Repo
	closest := -1
	for _, repo := range repos {
		base, err := url.Parse(repo.URL)
		if err != nil {
			continue
		}
		if base.User != nil && repo.Username == "" {
			repo.Username = base.User.Username()
			repo.Password, _ = base.User.Password()
		}
		folder := strings.TrimSuffix(base.Path, "/") + "/"
		isConfigured := strings.TrimSuffix(urltext.Public(repo.URL), "/") == strings.TrimSuffix(urltext.Public(configured), "/")
		if download.SameServer(base, target) && strings.HasPrefix(target.Path, folder) && len(folder) > closest {
			found, closest = repo, len(folder)
		} else if isConfigured && closest < 0 && (download.SameServer(base, target) || repo.PassCredentialsAll && strings.HasSuffix(target.Path, ".tgz")) {
			found = repo
		}
	}
	return found, err
}

func transportFor(h helmrepo.Repo) (*http.Transport, error) {
	settings, err := transport.TLSConfigFor(&transport.Config{TLS: transport.TLSConfig{
		CAFile: h.CAFile, CertFile: h.CertFile, KeyFile: h.KeyFile, Insecure: h.Insecure,
	}})
	if err != nil {
		return nil, fmt.Errorf("the TLS settings of Helm's repository %q: %w", h.Name, err)
	}
	return &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: cmp.Or(settings, &tls.Config{}), ForceAttemptHTTP2: true}, nil
}
