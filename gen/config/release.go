package config

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/crd2sdk/crd2sdk/gen/compat"
	"github.com/crd2sdk/crd2sdk/gen/diag"
)

// Upstream is the project that an SDK follows. All but Notes are for an SDK with no chart.
type Upstream struct {
	// Version is what {version} stands for in the URLs of CRDs.
	Version string `yaml:"version,omitempty"`
	// Repo is the git repository whose tags are the project's versions. For CRDs on GitHub it defaults to theirs.
	Repo string `yaml:"repo,omitempty"`
	// Constraint bounds the versions that `bump` takes.
	Constraint string `yaml:"constraint,omitempty"`
	// Notes is the address that the changelog links to. It may hold {version} and {appVersion}.
	Notes string `yaml:"notes,omitempty"`
}

// Package is what every published package says of itself.
type Package struct {
	Description string `yaml:"description,omitempty"`
	// License is an SPDX expression, and LicenseFile the text that each output gets a copy of.
	License     string   `yaml:"license,omitempty"`
	LicenseFile string   `yaml:"licenseFile,omitempty"`
	Repository  string   `yaml:"repository,omitempty"`
	Homepage    string   `yaml:"homepage,omitempty"`
	Author      string   `yaml:"author,omitempty"`
	Keywords    []string `yaml:"keywords,omitempty"`
}

// Bump steers the verdict on a new version, and its report.
type Bump struct {
	Accept []Acceptance `yaml:"accept,omitempty"`
	// Files are the user's own manifests and values files, or folders of them, to hold against each new version.
	Files []string `yaml:"files,omitempty"`
	// Changelog takes the place of the one beside the configuration.
	Changelog string `yaml:"changelog,omitempty"`
}

// Acceptance lets the breaking findings of a rule, at Path and below or else everywhere, pass as minor changes.
type Acceptance struct {
	Rule   string `yaml:"rule"`
	Path   string `yaml:"path,omitempty"`
	Reason string `yaml:"reason,omitempty"`
}

// Policy returns how the changes of this SDK are judged.
func (c *Config) Policy() (policy compat.Policy) {
	for _, key := range outKeys() {
		if *c.Setting(key) != "" {
			policy.Outputs = append(policy.Outputs, strings.TrimSuffix(key, ".out"))
		}
	}
	for _, a := range c.Bump.Accept {
		policy.Accepted = append(policy.Accepted, compat.Acceptance{Rule: compat.Rule(a.Rule), Path: a.Path, Reason: a.Reason})
	}
	return policy
}

const licensePattern = `^[\w.+-]+( (AND|OR|WITH) [\w.+-]+)*$`

func (v *validator) release() {
	v.upstream()
	v.match("package.license", strings.NewReplacer("(", "", ")", "").Replace(v.Package.License), licensePattern, "of SPDX, such as Apache-2.0")
	v.link("package.repository", v.Package.Repository)
	v.link("package.homepage", v.Package.Homepage)
	for i, keyword := range v.Package.Keywords {
		if key := fmt.Sprintf("package.keywords[%d]", i); (keyword == "" || strings.ContainsAny(keyword, ",\r\n")) && !v.reported(key) {
			v.errorf(key, "must be one word or phrase, with no comma")
		}
	}
	for i, file := range v.Bump.Files {
		if key := fmt.Sprintf("bump.files[%d]", i); (file == "" || !IsPath(file)) && !v.reported(key) {
			v.errorf(key, "must be a file or a folder")
		}
	}
	var breaking []string
	for _, rule := range compat.Rules() {
		if rule.Step() == compat.Major {
			breaking = append(breaking, string(rule))
		}
	}
	for i, accepted := range v.Bump.Accept {
		key := fmt.Sprintf("bump.accept[%d].rule", i)
		if v.require(key, accepted.Rule); accepted.Rule != "" && !slices.Contains(breaking, accepted.Rule) {
			v.errorf(key, "%q is no rule for a breaking change%s", accepted.Rule, diag.Suggest(accepted.Rule, breaking))
		}
	}
}

func (v *validator) upstream() {
	u := v.Upstream
	v.link("upstream.notes", u.Notes)
	v.needs("upstream.repo", u.Repo != "", "upstream.version", u.Version)
	v.needs("upstream.constraint", u.Constraint != "", "upstream.version", u.Version)
	if u.Repo != "" {
		v.scheme("upstream.repo", u.Repo, "https", "http")
	}
	if _, err := semver.NewConstraint(u.Constraint); u.Constraint != "" && err != nil {
		v.errorf("upstream.constraint", `%q is not a range such as "~1.2"`, u.Constraint)
	}
	switch _, err := semver.StrictNewVersion(strings.TrimPrefix(u.Version, "v")); {
	case u.Version == "":
	case v.Chart.Ref != "":
		v.errorf("upstream.version", "is for an SDK with no chart; beside one, {version} is the chart's")
	case err != nil:
		v.errorf("upstream.version", "%q is not a version such as v1.2.3", u.Version)
	case !slices.ContainsFunc(v.CRDs, FollowsChart):
		v.errorf("upstream.version", "needs a URL with {version} in %s", v.Key("crds"))
	}
}

// link checks an address that will be published.
func (v *validator) link(key, address string) {
	parsed, err := url.Parse(address)
	if address != "" && (err != nil || parsed.Scheme != "https" && parsed.Scheme != "http" || parsed.Host == "" || parsed.User != nil || strings.Contains(address, " ")) {
		// The address itself may hold a password.
		v.errorf(key, "must be an https:// or http:// address with no credentials")
	}
}
