package gen

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/crd2sdk/crd2sdk/gen/compat"
	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/lock"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/source"
	"github.com/crd2sdk/crd2sdk/gen/internal/release"
)

// Unreleased is how an SDK differs from the one that its lock has as released, where that calls for a new version:
// something breaks, or it follows another version of upstream.
type Unreleased struct {
	// Version is the released one.
	Version string
	Report  *compat.Report
}

// released is a [lock.Release], with its API read.
type released struct {
	lock.Release
	api *compat.API
}

// upstreamVersion returns the version of the chart, or else of the CRDs' project. It may be empty.
func (s *SDK) upstreamVersion() string {
	if s.Package.Chart != nil {
		return s.lock.Chart.Version
	}
	return s.config.Upstream.Version
}

// asRelease returns the record of this SDK under its present version.
func (s *SDK) asRelease(api *compat.API) (*released, error) {
	text, err := api.MarshalText()
	return &released{lock.Release{Version: s.Package.Version, Upstream: s.upstreamVersion(), API: string(text)}, api}, err
}

// recordedRelease returns the release in the lock on disk, or nil if there is none.
func (s *SDK) recordedRelease() (*released, error) {
	if s.previous == nil || s.previous.Released == nil {
		return nil, nil
	}
	last := &released{*s.previous.Released, new(compat.API)}
	_, err := semver.StrictNewVersion(last.Version)
	if err == nil {
		err = last.api.UnmarshalText([]byte(last.API))
	}
	if err != nil {
		return nil, diag.Diagnostic{Pos: diag.Pos{File: s.previous.File}, Message: fmt.Sprintf(
			"the key \"released\" is damaged (%v); restore it from version control, or delete that key to take the SDK as it is now", err)}
	}
	return last, nil
}

// rebuiltRelease stands in for a release that no lock records. It reads the inputs, with a remote chart at the given version.
func (s *SDK) rebuiltRelease(ctx context.Context, chartVersion string, options Options) (*SDK, *released, error) {
	old := &SDK{config: s.config, previous: s.previous}
	if s.config.ReadsStdin() {
		return nil, nil, diag.Diagnostic{Pos: s.config.Pos("crds"), Message: "standard input cannot be read twice; run `crd2sdk generate` first"}
	} else if chartVersion != "" {
		old.config = atChartVersion(s.config, chartVersion)
	}
	if err := old.load(ctx, s.earlierNames(options), options); err != nil {
		return nil, nil, fmt.Errorf("cannot read the current SDK, to compare with:\n%w", err)
	}
	last, err := old.asRelease(compat.APIOf(old.Package))
	return old, last, err
}

// holdAgainstRelease gives the new lock its release: the old one, unless the maintainer has set a version that is
// enough for what has changed.
func (s *SDK) holdAgainstRelease(ctx context.Context, options Options) (*Unreleased, error) {
	last, err := s.recordedRelease()
	if err != nil {
		return nil, err
	}
	if old := s.previous; last == nil && old != nil && followsChart(s.config) && old.Chart.Source == s.lock.Chart.Source && old.Chart.Version != s.lock.Chart.Version {
		if _, last, err = s.rebuiltRelease(ctx, old.Chart.Version, options); err != nil {
			s.Warnings = append(s.Warnings, diag.Diagnostic{Pos: diag.Pos{File: old.File}, Warning: true, Message: err.Error()})
		}
	}
	api := compat.APIOf(s.Package)
	if last != nil {
		// Later bumps would come to versions that are taken, which the workflow passes over in silence.
		if version := s.Package.Version; later(version, last.Version) != version {
			return nil, refusal(s.config, "version", "version %s is before the last release, %s; set it back, or run `crd2sdk bump --step none` if that was never published", version, last.Version)
		}
		report := s.config.Policy().Compare(last.api, api)
		needed, err := report.Step.Next(last.Version)
		if err != nil {
			return nil, err
		}
		if version := s.Package.Version; version == last.Version || report.Breaking() && !reaches(version, needed) {
			s.lock.Released = &last.Release
			breaks := slices.ContainsFunc(report.Findings, func(f compat.Finding) bool { return f.Breaking || f.Accepted })
			if breaks || !source.SameVersion(last.Upstream, s.upstreamVersion()) {
				return &Unreleased{Version: last.Version, Report: report}, nil
			}
			return nil, nil
		}
	}
	s.warnOfRelease(last != nil)
	now, err := s.asRelease(api)
	s.lock.Released = &now.Release
	return nil, err
}

// warnOfRelease names what a bump would have seen to, for a release that is recorded without one.
func (s *SDK) warnOfRelease(compared bool) {
	warn := func(pos diag.Pos, format string, args ...any) {
		s.Warnings = append(s.Warnings, diag.Diagnostic{Pos: pos, Warning: true, Message: fmt.Sprintf(format, args...)})
	}
	version, module := s.Package.Version, s.config.Go.Module
	if wanted := release.ModulePath(module, version); wanted != module {
		warn(s.config.Pos("go.module"), "Go cannot fetch version %s until the module is %s, here and in the SDK's go.mod", version, wanted)
	}
	if old := s.previous; old != nil && !compared && (old.Chart != s.lock.Chart || !slices.Equal(old.Inputs, s.lock.Inputs)) {
		warn(diag.Pos{File: old.File}, "the inputs have changed, and this lock has no release to compare them with; "+
			"if version %s is published, find the step with `crd2sdk diff`, and take it with `crd2sdk bump --step`", version)
	}
}

// reaches reports whether version is needed or a later one, or a prerelease of such a one.
func reaches(version, needed string) bool {
	coming, _, _ := strings.Cut(version, "-")
	return later(coming, needed) == coming
}

// later returns b if it is the later of two versions, and else a.
func later(a, b string) string {
	first, firstErr := semver.NewVersion(a)
	second, secondErr := semver.NewVersion(b)
	if firstErr == nil && secondErr == nil && second.GreaterThan(first) {
		return b
	}
	return a
}
