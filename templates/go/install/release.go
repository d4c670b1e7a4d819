package install

import (
	"fmt"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/templates/go/decide"
	"github.com/crd2sdk/crd2sdk/templates/go/wire"
)

const (
	releaseType = "kubernetes:helm.sh/v3:Release"
	releaseRole = "helm"
)

// carryOut registers the component's children, in the order in which they must reach the cluster.
func (s *chartSurvey) carryOut(args *arguments, undecided bool) (*outcome, error) {
	if err := s.retirePatches(undecided); err != nil {
		return nil, err
	}
	before, err := s.patchCRDs(s.decision, s.intent)
	if err != nil {
		return nil, err
	}
	// A destroy deletes the CRDs while the operator still runs, for the sake of finalizers. Those that the release
	// has objects of must outlast it.
	deleters, err := s.arrangeDeletion(s.doomed(s.savedCRDs()), s.holdsObjectsOf, before)
	if err != nil {
		return nil, err
	}
	before = append(before, deleters...)
	if err := s.createAhead(before); err != nil {
		return nil, err
	}
	options, err := s.releaseOptions(args, before)
	if err != nil {
		return nil, err
	}
	release, err := s.registerGated(releaseType, releaseRole, args.inputs(s.inputs), options...)
	if err != nil {
		return nil, err
	}
	after, _, err := wire.Resolve(s.ctx.Context(), map[string]any{"status": release.Status, "names": release.ResourceNames})
	if err != nil {
		return nil, err
	}
	if err := s.checkInstalled(); err != nil {
		return nil, err
	}

	result := &outcome{children: append(before, release), release: release, forecast: newForecast(s.decision, s.intent)}
	names, _ := lookup(after, "names")
	if status, _ := lookup(after, "status"); status.IsComputed() {
		result.forecast.everything = undecided || !s.steady && s.repairsWebhook()
	}
	owned := crdsAmong(names)
	if names.IsComputed() {
		owned = s.savedCRDs()
	}
	deleters, err = s.arrangeDeletion(s.doomed(owned), func(string) bool { return true }, result.children)
	result.children = append(result.children, deleters...)
	return result, err
}

func (s *chartSurvey) savedCRDs() []string {
	if s.saved == nil {
		return nil
	}
	names, _ := lookup(s.saved.outputs, "resourceNames")
	return crdsAmong(names)
}

// doomed returns the CRDs that a destroy is to delete. owned are those that the release is known to have.
func (s *chartSurvey) doomed(owned []string) (names []string) {
	if !s.isOn("deleteCrds") {
		return nil
	}
	for _, c := range slices.Concat(s.intent.Applied, s.intent.Rendered) {
		names = append(names, c.Name())
	}
	if s.objects == nil {
		names = append(names, owned...)
	}
	return names
}

func (s *chartSurvey) releaseOptions(args *arguments, before []pulumi.Resource) ([]pulumi.ResourceOption, error) {
	// A release's cluster-wide objects would clash with those of its replacement. One that is being adopted must not go first.
	options := []pulumi.ResourceOption{pulumi.DependsOn(before), pulumi.DeleteBeforeReplace(!s.adopting)}
	if args.unnamed() {
		options = append(options, pulumi.IgnoreChanges([]string{"name"}))
	}
	start, saved := s.decision.Start, s.saved
	if start.ReuseName {
		s.fill("replace", true)
	}
	// An upgrade with no values at all would keep the old ones, and the provider would save them in plain text.
	if current := s.decision.Current; current != nil && len(current.Values) > 0 && len(leaves(s.values)) == 0 && !s.isOn("reuseValues") {
		s.fill("resetValues", true)
	}
	switch {
	case s.adopting:
		options = append(options, pulumi.Aliases([]pulumi.Alias{{URN: pulumi.URN(saved.urn)}}))
	case s.steady:
		hook, err := s.ctx.RegisterResourceHook("crd2sdk-steady:"+string(s.history.component), s.checkSteady, &pulumi.ResourceHookOptions{OnDryRun: true})
		return append(options, pulumi.ResourceHooks(&pulumi.ResourceHookBinding{BeforeUpdate: []*pulumi.ResourceHook{hook}})), err
	case s.ctx.DryRun():
		// A preview writes no revision, and its import would print the values of the last one.
		if start.TakeOver {
			s.warn("the update takes the running release %s over and upgrades it in place, although this preview shows it as new", s.id)
		}
	case start.TakeOver:
		return append(options, pulumi.Import(pulumi.ID(s.id.String()))), s.addRevision(s.decision.Current, "Taken over by Pulumi")
	case start.EndPending != nil:
		return options, s.addRevision(start.EndPending, "The install before this one was killed")
	}
	return options, nil
}

func (s *chartSurvey) addRevision(release *decide.Release, description string) error {
	secret, fields, err := emptyRevision(release, description)
	if err != nil {
		return err
	}
	c, err := s.patch("revision", secret, "crd2sdk", fields)
	if err != nil {
		return err
	}
	return s.await(c)
}

// checkSteady catches a release that was uninstalled and installed again behind the stack's back, up to the same
// revision. The survey takes that one for its own, but `pulumi up --refresh` shows the engine the difference.
func (s *chartSurvey) checkSteady(args *pulumi.ResourceHookArgs) error {
	if running := text(args.OldOutputs["version"]); running != text(s.saved.outputs, "version") {
		return fmt.Errorf("%s: the cluster runs chart %s %s, which is not what the stack last installed, and this run could downgrade it. "+
			"Run `pulumi refresh`, and then update again", s.name, s.plan.Name, running)
	}
	return nil
}

// checkInstalled fails an update in which the engine has passed over a release that is only in the state.
func (s *chartSurvey) checkInstalled() error {
	if saved := s.saved; saved == nil || s.steady || s.live[saved.id] != nil || !s.hasCluster() || s.ctx.DryRun() {
		return nil
	}
	found, err := s.isInstalled(s.id)
	if err == nil && !found {
		err = fmt.Errorf("the stack has the Helm release %s, but the cluster does not. `pulumi up --refresh` installs it again, with all else that is gone", s.id)
	}
	return err
}
