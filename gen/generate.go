package gen

import (
	"context"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
)

// Result is an SDK, and how its files differ or differed from those on disk.
type Result struct {
	*SDK
	Changes Changes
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
	options.progress("generating")
	sets, err := s.files()
	if err != nil {
		return nil, err
	}
	// An interrupt ends the run here, or not before the output is whole.
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	changes, err := apply(sets)
	if err != nil {
		return nil, err
	}
	return &Result{SDK: s, Changes: changes}, nil
}

// files renders every output, and the lock, in memory.
func (s *SDK) files() ([]fileset.Set, error) {
	sets, err := emit.All(s.Package, s.config)
	if err != nil || s.lock == nil {
		return sets, err
	}
	set, err := s.lock.Set()
	return append(sets, set), err
}
