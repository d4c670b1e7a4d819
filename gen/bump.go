package gen

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/crd2sdk/crd2sdk/gen/compat"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/chart"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/source"
	"github.com/crd2sdk/crd2sdk/gen/internal/release"
)

// Bumped says what [Bump] did. If there was nothing new, only From and To are set.
type Bumped struct {
	// From and To are chart versions.
	From, To string
	// Result is the new SDK.
	Result *Result
	// Report compares the new SDK with the old.
	Report *compat.Report
	// Entry is the changelog's new entry, in Markdown.
	Entry []byte
}

// Bump moves the SDK of a configuration file to the chart version that to names or, if that is empty, to the
// newest stable one that the configuration allows. It regenerates, steps the SDK's own version as the
// differences call for, and updates configuration, lock and changelog. On an error, no file has changed.
func Bump(ctx context.Context, file, to string, options Options) (*Bumped, error) {
	cfg, err := config.Load(file)
	if err != nil {
		return nil, err
	}
	old, err := openLock(cfg)
	if err != nil {
		return nil, err
	}
	bumped, err := old.chooseBump(ctx, to, options)
	if err != nil || bumped.To == bumped.From {
		return bumped, err
	}

	// The old SDK is what the lock describes, even if the file has been edited since.
	old.config = atChartVersion(cfg, bumped.From)
	if err := old.load(ctx, old.earlierNames(options), options); err != nil {
		return nil, fmt.Errorf("cannot read the current chart version, %s, to compare with:\n%w", bumped.From, err)
	}
	next := &SDK{config: atChartVersion(cfg, bumped.To), previous: old.previous}
	if err := next.load(ctx, old.Names, options); err != nil {
		return nil, err
	}
	bumped.Report = compat.Compare(old.Package, next.Package)
	edits, err := next.stepVersion(cfg, bumped)
	if err != nil {
		return nil, err
	}
	bumped.Result, err = next.finish(ctx, options, func(sets []fileset.Set) (changes fileset.Changes, err error) {
		err = release.Apply(edits, func() (err error) {
			changes, err = fileset.Write(sets)
			return err
		})
		return changes, err
	})
	if err != nil {
		return nil, err
	}
	return bumped, nil
}

// chooseBump finds the current chart version and the one to move to.
func (s *SDK) chooseBump(ctx context.Context, to string, options Options) (*Bumped, error) {
	cfg := s.config
	refuse := func(key, format string, args ...any) (*Bumped, error) {
		return nil, diag.Diagnostic{Pos: cfg.Pos(key), Message: fmt.Sprintf(format, args...)}
	}
	if !cfg.Chart.IsRemote() {
		return refuse("chart.ref", "bump follows a chart in a repository or registry, and this configuration reads none; update its inputs and run `crd2sdk generate`")
	} else if slices.Contains(cfg.CRDs, config.Stdin) || slices.Contains(cfg.Chart.Values, config.Stdin) {
		return refuse("crds", "bump reads each input twice, so none can be standard input")
	} else if err := cfg.RequireOutput(); err != nil {
		return nil, err
	}
	reader := s.reader(options)
	from, err := reader.Current()
	if err != nil {
		return nil, err
	}
	current, err := semver.NewVersion(from)
	if err != nil {
		return refuse("chart", "bump cannot tell which chart version the SDK has now; set chart.version, or run `crd2sdk generate` first")
	}
	want := to
	if isRange(cfg.Chart.Version) {
		want = cmp.Or(to, cfg.Chart.Version)
	}
	found, err := reader.Find(ctx, want)
	if to == "" && errors.Is(err, source.ErrNoVersion) && current.Prerelease() != "" {
		return &Bumped{From: from, To: from}, nil // Nothing stable has been released yet.
	} else if err != nil {
		return nil, err
	}
	// A prerelease that was asked for counts as the release that it leads to.
	if coming, _, _ := strings.Cut(found, "-"); !source.Within(cfg.Chart.Constraint, found) && !source.Within(cfg.Chart.Constraint, coming) {
		return refuse("chart.constraint", "version %s is outside chart.constraint, %q", found, cfg.Chart.Constraint)
	} else if isRange(cfg.Chart.Version) && !source.Within(cfg.Chart.Version, found) {
		return refuse("chart.version", "version %s is outside chart.version, %q", found, cfg.Chart.Version)
	}
	if version, err := semver.NewVersion(found); err != nil || to == "" && !version.GreaterThan(current) || source.SameVersion(found, from) {
		found = from
	}
	return &Bumped{From: from, To: found}, nil
}

func isRange(version string) bool { return version != "" && !source.IsExact(version) }

// atChartVersion returns a copy of cfg that reads one version of its chart.
func atChartVersion(cfg *config.Config, version string) *config.Config {
	moved := *cfg
	moved.Chart.Version = version
	if at := strings.LastIndexAny(cfg.Chart.Ref, ":/"); config.IsOCI(cfg.Chart.Ref) && cfg.Chart.Ref[at] == ':' {
		moved.Chart.Ref = cfg.Chart.Ref[:at+1] + version
	}
	return &moved
}

// stepVersion gives the SDK its next version, and returns the changes to the user's own files that record it.
func (s *SDK) stepVersion(before *config.Config, bumped *Bumped) ([]release.Edit, error) {
	cfg := s.config
	// Even with the same API, the SDK now installs another chart.
	version, err := max(bumped.Report.Step, compat.Patch).Next(before.SDKVersion())
	if err != nil {
		return nil, err
	}
	if err := chart.SetVersion(s.Package, version); err != nil {
		return nil, err
	}
	cfg.Version = version
	if strings.HasPrefix(before.Version, "v") {
		cfg.Version = "v" + version
	}
	settings := [][2]string{{"version", cfg.Version}}
	if cfg.Chart.Ref != before.Chart.Ref {
		settings = append(settings, [2]string{"chart.ref", cfg.Chart.Ref})
	}
	if source.IsExact(before.Chart.Version) || before.Chart.Version == "" && cfg.Chart.Ref == before.Chart.Ref {
		settings = append(settings, [2]string{"chart.version", bumped.To})
	}

	var edits []release.Edit
	intro := fmt.Sprintf("Updates the %s chart from %s to %s.", s.Package.Chart.Name, bumped.From, bumped.To)
	if cfg.Go.Module = release.ModulePath(before.Go.Module, version); cfg.Go.Module != before.Go.Module {
		cfg.Go.Renamed = true
		settings = append(settings, [2]string{"go.module", cfg.Go.Module})
		intro += fmt.Sprintf(" The Go module is now `%s`.", cfg.Go.Module)
		if edits, err = release.RenameModule(cfg.Resolve(cfg.Go.Out), cfg.Go.Module); err != nil {
			return nil, err
		}
	}
	bumped.Entry = fmt.Appendf(nil, "## %s\n\n%s\n\n%s\n", version, intro, bytes.TrimSpace(bumped.Report.Markdown()))
	changelog, err := release.Changelog(cfg.Resolve(release.ChangelogName), bumped.Entry)
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(cfg.File)
	for _, setting := range settings {
		if err == nil {
			text, err = config.Edit(cfg.File, text, setting[0], setting[1])
		}
	}
	return append(edits, changelog, release.Edit{Path: cfg.File, Data: text}), err
}
