package source

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/diag"
)

var (
	onGitHub = regexp.MustCompile(`^https://(?:[^/@]*@)?(?:github\.com|raw\.githubusercontent\.com)/([\w.-]+/[\w.-]+)/`)
	// Git lists a tag in this form, whether the server speaks its protocol or only serves files.
	versionTag = regexp.MustCompile(`(?m)[ \t]refs/tags/(v?\d+\.\d+\.\d+[\w.+-]*)(?:\x00|\r?$)`)
)

// UpstreamRepo returns the git repository of an SDK's CRDs, or "" if it is not known.
func UpstreamRepo(cfg *config.Config) string {
	for _, ref := range cfg.CRDs {
		if match := onGitHub.FindStringSubmatch(ref); match != nil && config.FollowsChart(ref) {
			return cmp.Or(cfg.Upstream.Repo, "https://github.com/"+match[1])
		}
	}
	return cfg.Upstream.Repo
}

// RequireUpstreamRepo reports an SDK whose CRDs have a version, and no place that lists the others.
func RequireUpstreamRepo(cfg *config.Config) error {
	if cfg.Upstream.Version == "" || UpstreamRepo(cfg) != "" {
		return nil
	}
	return diag.Diagnostic{Pos: cfg.Pos("upstream.version"), Message: "to find new versions, set upstream.repo to the git repository that has a tag for each; or name one with --to"}
}

// NewestTag returns the newest version, within want and the configured constraint, for which the CRDs' git repository
// has a tag. It returns "" if there is none. A range takes a prerelease only if it names one.
func (r *Reader) NewestTag(ctx context.Context, want string) (string, error) {
	if err := RequireUpstreamRepo(r.Config); err != nil {
		return "", err
	}
	at, err := parseAddress(UpstreamRepo(r.Config))
	if err != nil {
		return "", err
	}
	at.url = at.url.JoinPath("info/refs")
	at.url.RawQuery = strings.TrimPrefix(at.url.RawQuery+"&service=git-upload-pack", "&")
	refs, err := r.download(ctx, at)
	if err != nil {
		return "", err
	}
	tags := versionTag.FindAllSubmatch(refs, -1)
	if len(tags) == 0 {
		return "", problem(at.String(), errors.New("this is no git repository with tags such as v1.2.3"))
	}
	var newest *semver.Version
	bounds := r.Config.Upstream.Constraint
	for _, tag := range tags {
		text := string(tag[1])
		version, err := semver.NewVersion(text)
		if err == nil && Within(cmp.Or(want, bounds, "*"), text) && Within(bounds, text) && (newest == nil || version.GreaterThan(newest)) {
			newest = version
		}
	}
	if newest == nil {
		return "", nil
	}
	return newest.Original(), nil
}
