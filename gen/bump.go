package gen

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/compat"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/chart"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/source"
	"github.com/crd2sdk/crd2sdk/gen/internal/release"
)

// BumpChoices are the maintainer's say in one bump. The zero value takes the newest version and the advised step.
type BumpChoices struct {
	// To is the version of upstream to move to, or a range.
	To string
	// Step, if set, takes the place of the advised one. With it there is a release even if nothing has changed.
	Step *compat.Step
	// DryRun writes nothing but the download cache.
	DryRun bool
}

// Bump is [BumpSDK] for the one SDK of a configuration file.
func Bump(ctx context.Context, file, to string, options Options) (*Bumped, error) {
	cfg, err := config.Load(file)
	if err != nil {
		return nil, err
	}
	return BumpSDK(ctx, cfg, BumpChoices{To: to}, options)
}

// BumpSDK makes the next release of an SDK that came from a configuration file. It moves to a newer version of
// upstream if there is one, compares the result with the last release, steps the SDK's own version as the differences
// call for, and writes outputs, changelog, configuration and lock. On an error no file has changed, and after a kill
// the same call finishes the job.
func BumpSDK(ctx context.Context, cfg *config.Config, choices BumpChoices, options Options) (*Bumped, error) {
	if cfg.File == "" {
		return nil, fmt.Errorf("a bump needs a configuration file, such as %s", config.FileName)
	} else if err := cfg.RequireOutput(); err != nil {
		return nil, err
	}
	old, last, err := lastRelease(ctx, cfg, options)
	if err != nil {
		return nil, err
	}
	moved, err := old.moveUpstream(ctx, last.Upstream, choices, options)
	if err != nil {
		return nil, err
	}
	next := &SDK{config: moved, previous: old.previous}
	if err := next.load(ctx, old.previous.Names, options); err != nil {
		return nil, err
	}
	api := compat.APIOf(next.Package)
	report := cfg.Policy().Compare(last.api, api)
	bumped := &Bumped{From: last.Upstream, To: next.upstreamVersion()}
	if len(report.Findings) == 0 && source.SameVersion(bumped.From, bumped.To) && choices.Step == nil {
		// It is not known that there is nothing new.
		if err := source.RequireUpstreamRepo(cfg); err != nil && choices.To == "" {
			return nil, err
		}
		return bumped, nil
	}

	bumped.Report, bumped.Result = report, &Result{SDK: next}
	next.warnOfIdleAcceptances(report)
	if bumped.Own, err = next.checkOwnFiles(ctx, options); err != nil {
		return nil, err
	}
	// Even with the same API, the SDK now has other content.
	step := *cmp.Or(choices.Step, new(max(report.Step, compat.Patch)))
	if err := next.stepVersion(last.Version, step); err != nil {
		return nil, err
	}
	entry := next.entry(bumped, last.Version)
	bumped.Entry = entry.Markdown()
	bumped.Result.Changes, err = next.writeRelease(ctx, cfg, api, entry, choices.DryRun, options)
	if err != nil {
		return nil, err
	}
	return bumped, nil
}

// lastRelease returns the release to compare with, and an SDK whose previous lock records it.
func lastRelease(ctx context.Context, cfg *config.Config, options Options) (*SDK, *released, error) {
	s, err := openLock(cfg)
	if err != nil {
		return nil, nil, err
	}
	last, err := s.recordedRelease()
	if last != nil || err != nil {
		return s, last, err
	}
	var locked string
	if followsChart(cfg) {
		if locked, err = s.reader(options).Current(); err != nil {
			return nil, nil, err
		} else if locked == "" {
			return nil, nil, refusal(cfg, "chart", "bump cannot tell which chart version the SDK has now; set chart.version, or run `crd2sdk generate` first")
		} else if strings.HasPrefix(locked, "sha256:") {
			locked = ""
		}
	}
	old, last, err := s.rebuiltRelease(ctx, locked, options)
	if err != nil {
		return nil, nil, err
	}
	s.previous, old.lock.Released = old.lock, &last.Release
	return s, last, nil
}

// warnOfIdleAcceptances points at those that are left over, since they would hide a later break.
func (s *SDK) warnOfIdleAcceptances(report *compat.Report) {
	for i, accepted := range s.config.Policy().Accepted {
		if accepted.Path != "" && !slices.ContainsFunc(report.Findings, func(f compat.Finding) bool { return accepted.Covers(f.Rule, f.Path) }) {
			s.Warnings = append(s.Warnings, diag.Diagnostic{Pos: s.config.Pos(fmt.Sprintf("bump.accept[%d]", i)), Warning: true, Message: "this accepts no finding of this release"})
		}
	}
}

func (s *SDK) checkOwnFiles(ctx context.Context, options Options) (*Validation, error) {
	var files []string
	for _, file := range s.config.Bump.Files {
		files = append(files, s.config.Resolve(file))
	}
	if len(files) == 0 {
		return nil, nil
	}
	return validateFiles(ctx, s.config, options, "", files, true)
}

// stepVersion gives the SDK its next version. A later one in the configuration stands: the maintainer has set it, or
// a bump that was killed.
func (s *SDK) stepVersion(last string, step compat.Step) error {
	version, err := step.Next(last)
	if err != nil {
		return err
	}
	cfg := s.config
	if set := cfg.SDKVersion(); step == compat.None || later(last, set) != last && reaches(set, version) {
		version = set
	}
	if strings.HasPrefix(cfg.Version, "v") {
		cfg.Version = "v" + version
	} else {
		cfg.Version = version
	}
	cfg.Go.Module = release.ModulePath(cfg.Go.Module, version)
	return chart.SetVersion(s.Package, version)
}

// writeRelease writes the outputs, and then the user's own files. The lock comes last, so that until the very end
// another run compares with the same release, and comes to the same result.
func (s *SDK) writeRelease(ctx context.Context, before *config.Config, api *compat.API, entry release.Entry, dryRun bool, options Options) (_ Changes, err error) {
	var edits []release.Edit
	if cfg := s.config; cfg.Go.Module != "" {
		if edits, err = release.RenameModule(cfg.Resolve(cfg.Go.Out), cfg.Go.Module); err != nil {
			return Changes{}, err
		}
		cfg.Go.Renamed = len(edits) > 0
	}
	sets, err := s.render(ctx, options)
	if err != nil {
		return Changes{}, err
	}
	now, err := s.asRelease(api)
	if err != nil {
		return Changes{}, err
	}
	s.lock.Released = &now.Release
	oldLock, oldErr := s.previous.Set()
	newLock, newErr := s.lock.Set()
	if err := cmp.Or(oldErr, newErr); err != nil {
		return Changes{}, err
	}
	if dryRun {
		_, err := s.recordingEdits(before, entry)
		changes, compareErr := fileset.Compare(append(sets, newLock))
		return changes, cmp.Or(err, compareErr)
	}
	// The old lock is written in case it lacked its release. Its folder is the configuration's, which other SDKs edit too.
	return fileset.WriteWithin(append(sets, oldLock), func(write func() error) error {
		recording, err := s.recordingEdits(before, entry)
		if err != nil {
			return err
		}
		return release.Apply(slices.Concat(edits, recording, []release.Edit{{Path: s.lock.File, Data: newLock.Files[0].Data}}), write)
	})
}

// recordingEdits returns the changelog and the configuration, as they are to be.
func (s *SDK) recordingEdits(before *config.Config, entry release.Entry) (edits []release.Edit, err error) {
	cfg := s.config
	if last := s.previous.Released.Version; later(last, entry.Version) != last {
		changelog, err := release.Changelog(cfg.ChangelogFile(), entry)
		if err != nil {
			return nil, err
		}
		edits = append(edits, changelog)
	}
	settings := [][2]string{{"version", cfg.Version}, {"chart.ref", cfg.Chart.Ref}, {"upstream.version", cfg.Upstream.Version}, {"go.module", cfg.Go.Module}}
	// A range stays, and a tag in the address needs no version beside it.
	if source.IsExact(before.Chart.Version) || before.Chart.Version == "" && !hasTag(cfg.Chart.Ref) {
		settings = append(settings, [2]string{"chart.version", cfg.Chart.Version})
	}
	text, err := os.ReadFile(cfg.File)
	for _, setting := range settings {
		if err == nil {
			text, err = cfg.Edit(text, setting[0], setting[1])
		}
	}
	return append(edits, release.Edit{Path: cfg.File, Data: text}), err
}
