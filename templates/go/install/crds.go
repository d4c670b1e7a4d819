package install

import (
	"errors"
	"slices"

	"github.com/crd2sdk/crd2sdk/templates/go/decide"
	"github.com/crd2sdk/crd2sdk/templates/go/wire"
)

// installCRDs is the work of the component for CRDs that no chart ships.
func (in *installation) installCRDs(options CRDOptions) (*outcome, error) {
	patterns, _, err := wire.Resolve(in.ctx.Context(), map[string]any{"exclude": options.ExcludeCrds, "overwrite": options.OverwriteCrds})
	if err != nil {
		return nil, err
	}
	excluded := texts(patterns, "exclude")
	if err := checkExcluded(excluded, in.plan.Extra); err != nil && !patterns.ContainsUnknowns() {
		return nil, err
	}
	names := slices.DeleteFunc(slices.Clone(in.plan.Extra), func(name string) bool { return decide.Matches(excluded, name) })
	crds, err := in.shippedCRDs(names)
	if err != nil {
		return nil, err
	}
	intent := decide.Intent{
		Versions: decide.Versions{Chart: in.plan.Version, SDK: in.plan.SDKVersion}, Applied: crds, Overwrite: texts(patterns, "overwrite"), Options: "CRDsArgs",
	}
	var decision *decide.Decision
	if err = errUndecided; !patterns.ContainsUnknowns() {
		decision, err = in.decide(intent, in.history.memory(nil), decide.Cluster{})
	}
	undecided := in.ctx.DryRun() && errors.Is(err, errUndecided)
	if undecided {
		decision, err = in.undecided(intent)
	}
	if err != nil {
		return nil, err
	}
	if err := in.retirePatches(undecided); err != nil {
		return nil, err
	}
	patches, err := in.patchCRDs(decision, intent)
	if err != nil {
		return nil, err
	}
	if !options.DeleteCrds {
		names = nil
	}
	deleters, err := in.arrangeDeletion(names, func(string) bool { return true }, patches)
	return &outcome{children: append(patches, deleters...), forecast: newForecast(decision, intent)}, err
}
