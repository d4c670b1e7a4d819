package gen

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/compat"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/crd"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Diff compares the SDKs of two configurations, for the users of outputs such as "go", or else of every language.
// The two have the same selection, whose patterns need to match on one side only.
func Diff(ctx context.Context, before, after *config.Config, outputs []string, options Options) (*compat.Report, []diag.Diagnostic, error) {
	for _, output := range outputs {
		if !slices.Contains(config.OutputSettings(), output+".out") {
			return nil, nil, fmt.Errorf("unknown output %q; use a key of the configuration, such as go or nodejs", output)
		}
	}
	var (
		packages []*model.Package
		warnings []diag.Diagnostic
		problems []error
	)
	for _, cfg := range []config.Config{*before, *after} {
		cfg.Select.Lenient = true
		sdk, err := Load(ctx, &cfg, options)
		if problems = append(problems, err); err == nil {
			packages, warnings, options.Names = append(packages, sdk.Package), append(warnings, sdk.Warnings...), sdk.Names
		}
	}
	if err := errors.Join(problems...); err != nil {
		return nil, warnings, err
	}
	var unmatched diag.List
	if crd.Select(slices.Concat(packages[0].CRDs, packages[1].CRDs), before.Select, &unmatched); unmatched.Err() != nil {
		return nil, warnings, unmatched.Err()
	}
	// A cluster does not say how its CRDs came there, so only those can be compared.
	if slices.ContainsFunc(slices.Concat(before.CRDs, after.CRDs), func(ref string) bool { return strings.HasPrefix(ref, config.ClusterPrefix) }) {
		for _, pkg := range packages {
			pkg.Chart = nil
			for _, c := range pkg.CRDs {
				c.Rendered = false
			}
		}
	}
	return compat.Policy{Outputs: outputs}.Compare(compat.APIOf(packages[0]), compat.APIOf(packages[1])), warnings, nil
}
