package source

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strings"

	"go.yaml.in/yaml/v3"
	"helm.sh/helm/v4/pkg/helmpath"
	"k8s.io/client-go/transport"
)

// helmRepo is what `helm repo add` saves. Helm's own type would link its plugin runtime into every run.
type helmRepo struct {
	Name               string `yaml:"name"`
	URL                string `yaml:"url"`
	Username           string `yaml:"username"`
	Password           string `yaml:"password"`
	CertFile           string `yaml:"certFile"`
	KeyFile            string `yaml:"keyFile"`
	CAFile             string `yaml:"caFile"`
	Insecure           bool   `yaml:"insecure_skip_tls_verify"`
	PassCredentialsAll bool   `yaml:"pass_credentials_all"`
}

func helmRepositories() ([]helmRepo, error) {
	path := cmp.Or(os.Getenv("HELM_REPOSITORY_CONFIG"), helmpath.ConfigPath("repositories.yaml"))
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var file struct {
		Repositories []helmRepo `yaml:"repositories"`
	}
	if yaml.Unmarshal(data, &file) != nil {
		// The parser's message may quote a password.
		return nil, fmt.Errorf("cannot read Helm's repositories in %s; check it with `helm repo list`", path)
	}
	return file.Repositories, nil
}

// helmRepository returns the saved repository whose settings apply to target: the closest one above it, or else
// the configured one, under the rule by which Helm passes credentials to a chart's address.
func helmRepository(target *url.URL, configured string) (helmRepo, error) {
	repos, err := helmRepositories()
	var found helmRepo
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
		isConfigured := strings.TrimSuffix(Public(repo.URL), "/") == strings.TrimSuffix(Public(configured), "/")
		if sameServer(base, target) && strings.HasPrefix(target.Path, folder) && len(folder) > closest {
			found, closest = repo, len(folder)
		} else if isConfigured && closest < 0 && (sameServer(base, target) || repo.PassCredentialsAll && strings.HasSuffix(target.Path, ".tgz")) {
			found = repo
		}
	}
	return found, err
}

func (h helmRepo) transport() (*http.Transport, error) {
	settings, err := transport.TLSConfigFor(&transport.Config{TLS: transport.TLSConfig{
		CAFile: h.CAFile, CertFile: h.CertFile, KeyFile: h.KeyFile, Insecure: h.Insecure,
	}})
	if err != nil {
		return nil, fmt.Errorf("the TLS settings of Helm's repository %q: %w", h.Name, err)
	}
	return &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: cmp.Or(settings, &tls.Config{}), ForceAttemptHTTP2: true}, nil
}

// ExpandAlias turns a chart that Helm knows as REPO/NAME into its repository's address and its name.
func ExpandAlias(ref string) (repoURL, name string, found bool) {
	alias, name, ok := strings.Cut(ref, "/")
	if _, err := os.Stat(ref); !ok || err == nil || strings.Contains(name, "/") {
		return "", "", false
	}
	repos, _ := helmRepositories() // If they are unreadable, ref is reported as a missing folder.
	for _, repo := range repos {
		if repo.Name == alias {
			return repo.URL, name, true
		}
	}
	return "", "", false
}
