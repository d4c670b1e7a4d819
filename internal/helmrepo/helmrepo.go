// Package helmrepo reads the chart repositories that Helm knows on this machine.
package helmrepo

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"go.yaml.in/yaml/v3"
	"helm.sh/helm/v4/pkg/helmpath"
)

// Repo is what `helm repo add` saves. Helm's own type would link its plugin runtime into every run.
type Repo struct {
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

// Saved returns the repositories that the user has added.
func Saved() ([]Repo, error) {
	path := cmp.Or(os.Getenv("HELM_REPOSITORY_CONFIG"), helmpath.ConfigPath("repositories.yaml"))
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var file struct {
		Repositories []Repo `yaml:"repositories"`
	}
	if yaml.Unmarshal(data, &file) != nil {
		// The parser's message may quote a password.
		return nil, fmt.Errorf("cannot read Helm's repositories in %s; check it with `helm repo list`", path)
	}
	return file.Repositories, nil
}

// ExpandAlias turns a chart that Helm knows as REPO/NAME into its repository's address and its name.
func ExpandAlias(ref string) (repoURL, name string, found bool) {
	alias, name, ok := strings.Cut(ref, "/")
	if _, err := os.Stat(ref); !ok || err == nil || strings.Contains(name, "/") {
		return "", "", false
	}
	repos, _ := Saved() // If they are unreadable, ref is reported as a missing folder.
	for _, repo := range repos {
		if repo.Name == alias {
			return repo.URL, name, true
		}
	}
	return "", "", false
}
