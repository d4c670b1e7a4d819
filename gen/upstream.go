package gen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/crd2sdk/crd2sdk/gen/compat"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/lock"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/source"
	"github.com/crd2sdk/crd2sdk/internal/urltext"
)

// followsChart reports whether cfg reads its chart from a place that has other versions of it.
func followsChart(cfg *config.Config) bool {
	return cfg.Chart.IsRemote() && (cfg.Chart.Repo != "" || config.IsOCI(cfg.Chart.Ref))
}

func refusal(cfg *config.Config, key, format string, args ...any) error {
	return diag.Diagnostic{Pos: cfg.Pos(key), Message: fmt.Sprintf(format, args...)}
}

// moveUpstream returns the configuration for the version of upstream that a bump takes: the chosen one, or the
// one that the file has been edited to since the release from, or else the newest.
func (s *SDK) moveUpstream(ctx context.Context, from string, choices BumpChoices, options Options) (*config.Config, error) {
	moved, to := *s.config, choices.To
	switch {
	case to == "" && choices.Step != nil && *choices.Step == compat.None:
		// News must not slip in under the old version.
	case followsChart(s.config):
		version, err := s.chooseChart(ctx, from, to, s.reader(options))
		if err != nil || strings.HasPrefix(version, "sha256:") {
			return &moved, err
		}
		return atChartVersion(s.config, version), s.verifyLockedChart(ctx, version, options)
	case moved.Upstream.Version != "":
		version, err := s.chooseTag(ctx, from, to, s.reader(options))
		// The URL has the "v" or lacks it, whatever the tag does.
		if moved.Upstream.Version = strings.TrimPrefix(version, "v"); strings.HasPrefix(s.config.Upstream.Version, "v") {
			moved.Upstream.Version = "v" + moved.Upstream.Version
		}
		return &moved, err
	case to != "":
		return nil, refusal(s.config, "chart.ref", "--to needs a chart in a repository or registry, or upstream.version and CRDs at a URL with {version}; "+
			"for other inputs, update them and run bump without it")
	}
	return &moved, nil
}

// verifyLockedChart refuses to move on from a version that upstream has replaced, since a person should hear of that.
// One that is only gone does not matter: the lock has its API.
func (s *SDK) verifyLockedChart(ctx context.Context, next string, options Options) error {
	locked := s.previous.Chart.Version
	if locked == next || !source.IsExact(locked) {
		return nil
	}
	old := &SDK{config: atChartVersion(s.config, locked), previous: s.previous}
	_, err := old.reader(options).Chart(ctx)
	if _, changed := errors.AsType[lock.ChangedError](err); changed {
		return err
	}
	return nil
}

func (s *SDK) chooseChart(ctx context.Context, from, to string, reader *source.Reader) (string, error) {
	cfg := s.config
	if to == "" {
		current, err := reader.Chosen(ctx)
		if _, unordered := semver.NewVersion(current); err != nil || unordered != nil || !source.SameVersion(current, from) {
			return current, err
		}
	}
	want := to
	if isRange(cfg.Chart.Version) {
		want = cmp.Or(to, cfg.Chart.Version)
	}
	found, err := reader.Find(ctx, want)
	switch {
	case to == "" && errors.Is(err, source.ErrNoVersion) && strings.Contains(from, "-"):
		return from, nil // Nothing stable has been released yet.
	case err != nil:
		return "", err
	case !allows(cfg.Chart.Constraint, found):
		return "", refusal(cfg, "chart.constraint", "version %s is outside chart.constraint, %q", found, cfg.Chart.Constraint)
	case isRange(cfg.Chart.Version) && !source.Within(cfg.Chart.Version, found):
		return "", refusal(cfg, "chart.version", "version %s is outside chart.version, %q", found, cfg.Chart.Version)
	case to == "":
		return later(from, found), nil
	}
	return found, nil
}

func (s *SDK) chooseTag(ctx context.Context, from, to string, reader *source.Reader) (string, error) {
	upstream := s.config.Upstream
	switch _, malformed := semver.NewConstraint(to); {
	case to == "" && (!source.SameVersion(upstream.Version, from) || source.UpstreamRepo(s.config) == ""):
		return upstream.Version, nil
	case to != "" && malformed != nil:
		return "", fmt.Errorf(`--to %q is neither a version such as 1.2.3 nor a range such as "~1.2"`, to)
	case source.IsExact(to) && !allows(upstream.Constraint, to):
		return "", refusal(s.config, "upstream.constraint", "version %s is outside upstream.constraint, %q", to, upstream.Constraint)
	case source.IsExact(to):
		return to, nil
	}
	found, err := reader.NewestTag(ctx, to)
	if to == "" {
		return later(from, found), err
	} else if found == "" && err == nil {
		err = refusal(s.config, "upstream.repo", "no tag is within %q", strings.TrimSpace(to+" "+upstream.Constraint))
	}
	return found, err
}

// allows counts a prerelease as the release that it leads to.
func allows(constraint, version string) bool {
	coming, _, _ := strings.Cut(version, "-")
	return source.Within(constraint, version) || source.Within(constraint, coming)
}

func isRange(version string) bool { return version != "" && !source.IsExact(version) }

// atChartVersion returns a copy of cfg that reads one version of its chart.
func atChartVersion(cfg *config.Config, version string) *config.Config {
	moved := *cfg
	moved.Chart.Version = version
	if ref := cfg.Chart.Ref; hasTag(ref) {
		moved.Chart.Ref = ref[:strings.LastIndex(ref, ":")+1] + version
	}
	return &moved
}

func hasTag(ref string) bool { return config.IsOCI(ref) && ref[strings.LastIndexAny(ref, ":/")] == ':' }

// upstreamLink returns the best address there is for news of upstream, or "".
func (s *SDK) upstreamLink() string {
	cfg, appVersion := s.config, ""
	candidates := []string{cfg.Upstream.Notes, source.UpstreamRepo(cfg)}
	if chart := s.Package.Chart; chart != nil {
		candidates, appVersion = []string{cfg.Upstream.Notes, chart.Home, cfg.Chart.Repo, cfg.Chart.Ref}, chart.AppVersion
	}
	for _, address := range slices.Concat(candidates, cfg.CRDs) {
		if !strings.HasPrefix(address, "https://") && !strings.HasPrefix(address, "http://") {
			continue
		} else if address != cfg.Upstream.Notes {
			address = urltext.Public(address)
		}
		return strings.NewReplacer("{version}", s.upstreamVersion(), "{appVersion}", appVersion).Replace(address)
	}
	return ""
}
