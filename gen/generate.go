package gen

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
)

// Result is an SDK, and how its files differ or differed from those on disk.
type Result struct {
	*SDK
	Changes Changes
	// Unreleased is set if the SDK's version no longer tells the truth, until a bump.
	Unreleased *Unreleased
}

// Generate writes the outputs that cfg names and, if cfg came from a file, the lock beside it. It writes only
// after everything has rendered, removes what it generated earlier and no longer needs, and touches no other file.
func Generate(ctx context.Context, cfg *config.Config, options Options) (*Result, error) {
	sdk, err := loadForOutput(ctx, cfg, options)
	if err != nil {
		return nil, err
	}
	return sdk.finish(ctx, options, fileset.Write)
}

// Check returns what [Generate] would change, and writes nothing but the download cache.
func Check(ctx context.Context, cfg *config.Config, options Options) (*Result, error) {
	sdk, err := loadForOutput(ctx, cfg, options)
	if err != nil {
		return nil, err
	}
	if sdk.previous != nil {
		// Another version of crd2sdk that gives the same files leaves nothing stale.
		sdk.lock.Generator = sdk.previous.Generator
	}
	return sdk.finish(ctx, options, fileset.Compare)
}

func validateForOutput(cfg *config.Config) error {
	var diags diag.List
	diags.Add(cfg.Validate())
	diags.Add(cfg.RequireOutput())
	return diags.Err()
}

func loadForOutput(ctx context.Context, cfg *config.Config, options Options) (*SDK, error) {
	if err := validateForOutput(cfg); err != nil {
		return nil, err
	}
	return Load(ctx, cfg, options)
}

func (s *SDK) finish(ctx context.Context, options Options, apply func([]fileset.Set) (fileset.Changes, error)) (*Result, error) {
	result := &Result{SDK: s}
	var judging errgroup.Group
	if s.lock != nil {
		judging.Go(func() (err error) {
			result.Unreleased, err = s.holdAgainstRelease(ctx, options)
			return err
		})
	}
	sets, err := s.render(ctx, options)
	if err := cmp.Or(judging.Wait(), err); err != nil {
		return nil, err
	}
	if s.lock != nil {
		set, err := s.lock.Set()
		if err != nil {
			return nil, err
		}
		sets = append(sets, set)
	}
	if result.Changes, err = apply(sets); err != nil {
		return nil, err
	}
	return result, nil
}

// render returns every output, in memory.
func (s *SDK) render(ctx context.Context, options Options) ([]fileset.Set, error) {
	options.progress("generating")
	sets, err := emit.All(s.Package, s.config)
	// An interrupt ends the run here, or not before the output is whole.
	return sets, cmp.Or(err, ctx.Err())
}
