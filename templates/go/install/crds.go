package install

import (
	"errors"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/templates/go/decide"
	"github.com/crd2sdk/crd2sdk/templates/go/stack"
	"github.com/crd2sdk/crd2sdk/templates/go/wire"
)

// installCRDs is the work of the component for CRDs that no chart ships.
func (in *installation) installCRDs(arguments any) (*outcome, error) {
	defer in.unlockCRDs(func(string) bool { return true })
	options, _, err := wire.Resolve(in.ctx.Context(), arguments)
	if err != nil {
		return nil, err
	}
	close(in.started)
	excluded := texts(options, "excludeCrds")
	if err := decide.CheckExcluded(excluded, in.plan.Extra); err != nil && !options.ContainsUnknowns() {
		return nil, err
	}
	names := slices.DeleteFunc(slices.Clone(in.plan.Extra), func(name string) bool { return decide.Matches(excluded, name) })
	crds, err := in.shippedCRDs(names)
	if err != nil {
		return nil, err
	}
	intent := decide.Intent{
		Versions: decide.Versions{Chart: in.plan.Version, SDK: in.plan.SDKVersion}, Applied: crds, Overwrite: texts(options, "overwriteCrds"), Options: "CRDsArgs",
	}
	var decision *decide.Decision
	if err = errUndecided; !options.ContainsUnknowns() {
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
	if !isTrue(options, "deleteCrds") {
		names = nil
	}
	deleters, err := in.arrangeDeletion(names, func(string) bool { return true }, patches)
	return &outcome{children: append(patches, deleters...), forecast: newForecast(decision, intent)}, err
}

// holdDependants makes DependsOn(component) wait for the CRDs. It waits for the children that exist when it is
// evaluated, and the patches come later. So one child is added at once that creates nothing: it looks the stack's own
// resource up, and only when the work is done.
func (in *installation) holdDependants(done func() (*outcome, error)) error {
	if in.ctx.RunningWithMocks() {
		return nil
	}
	finished := later(func() ([]pulumi.Resource, error) {
		result, err := done()
		if err != nil {
			return nil, err
		}
		return result.children, nil
	})
	_, err := stack.LookUpRoot(in.ctx, pulumi.Parent(in.component), pulumi.DependsOnInputs(finished.(pulumi.ResourceArrayOutput)))
	return err
}
