package install

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/templates/go/decide"
	"github.com/crd2sdk/crd2sdk/templates/go/wire"
)

const (
	releaseType = "kubernetes:helm.sh/v3:Release"
	releaseRole = "helm"
)

// makeWay registers the children that come before the release, in the order in which they must reach the cluster.
func (s *chartSurvey) makeWay() (err error) {
	if err := s.retirePatches(s.isUndecided); err != nil {
		return err
	}
	if s.before, err = s.patchCRDs(s.decision, s.intent); err != nil {
		return err
	}
	// A destroy deletes the CRDs while the operator still runs, for the sake of finalizers. Those that the release
	// has objects of must outlast it.
	deleters, err := s.arrangeDeletion(s.doomed(s.savedCRDs()), s.holdsObjectsOf, s.before)
	if err != nil {
		return err
	}
	s.before = append(s.before, deleters...)
	if err := s.createAhead(s.before); err != nil {
		return err
	}
	return s.prepareStart()
}

func (s *chartSurvey) afterRelease(release *child) (*outcome, error) {
	after, _, err := wire.Resolve(s.ctx.Context(), map[string]any{"status": release.Status, "names": release.ResourceNames})
	// Even an upgrade that failed may have written the CRDs.
	_, restoreErr := s.applyAll(s.decision.Restores)
	if err = cmp.Or(err, restoreErr); err == nil {
		err = s.checkInstalled()
	}
	if err != nil {
		return nil, err
	}

	result := &outcome{children: append(slices.Clip(s.before), release), forecast: newForecast(s.decision, s.intent)}
	names, _ := lookup(after, "names")
	if status, _ := lookup(after, "status"); status.IsComputed() {
		result.forecast.everything = s.isUndecided || !s.steady && s.repairsWebhook()
	}
	owned := crdsAmong(names)
	if names.IsComputed() {
		owned = s.savedCRDs()
	}
	deleters, err := s.arrangeDeletion(s.doomed(owned), func(string) bool { return true }, result.children)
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

// from returns an output of something that the survey has found.
func from[T any](surveyed func() (*chartSurvey, error), pick func(*chartSurvey) T) pulumi.Output {
	return later(func() (picked T, err error) {
		s, err := surveyed()
		if err != nil {
			return picked, err
		}
		return pick(s), nil
	})
}

func (in *installation) registerRelease(args *arguments, surveyed func() (*chartSurvey, error)) (*child, error) {
	mayAdopt, hasRelease := args.options["adoptRelease"] != nil, false
	for urn := range in.state {
		hasRelease = hasRelease || urn.Name() == in.name+"-"+releaseRole && strings.HasSuffix(string(urn.QualifiedType()), in.plan.Token+"$"+releaseType)
	}
	options := []pulumi.ResourceOption{
		pulumi.DependsOnInputs(from(surveyed, func(s *chartSurvey) []pulumi.Resource { return s.before }).(pulumi.ResourceArrayOutput)),
		// A release's cluster-wide objects would clash with those of its replacement. But if the release to adopt turns
		// out to be another cluster's, its replacement must fail before that is uninstalled.
		pulumi.DeleteBeforeReplace(hasRelease || !mayAdopt),
	}
	if args.unnamed() {
		options = append(options, pulumi.IgnoreChanges([]string{"name"}))
	}
	if in.ctx.RunningWithMocks() {
		return in.registerGated(releaseType, releaseRole, args.inputs(surveyed), options...)
	}
	if mayAdopt {
		options = append(options,
			pulumi.Aliases([]pulumi.Alias{{URN: from(surveyed, (*chartSurvey).formerURN).(pulumi.URNOutput)}}),
			pulumi.Import(from(surveyed, (*chartSurvey).importID).(pulumi.IDOutput)))
	}
	// The name must be new to the engine: Pulumi silently leaves out a resource whose hook was not registered.
	hook, err := in.ctx.RegisterResourceHook("crd2sdk-steady:"+rand.Text(), func(args *pulumi.ResourceHookArgs) error {
		s, _ := surveyed() // The engine has the release only if that went well.
		return s.checkSteady(args)
	}, &pulumi.ResourceHookOptions{OnDryRun: true})
	if err != nil {
		return nil, err
	}
	options = append(options, pulumi.ResourceHooks(&pulumi.ResourceHookBinding{BeforeUpdate: []*pulumi.ResourceHook{hook}}))
	return in.registerGated(releaseType, releaseRole, args.inputs(surveyed), options...)
}

func (s *chartSurvey) formerURN() pulumi.URN {
	if s.adopting {
		return pulumi.URN(s.saved.urn)
	}
	return pulumi.URN(s.history.childURN(releaseType, releaseRole))
}

// importID is empty in a preview, which writes no empty revision, and whose import would print the values of the last one.
func (s *chartSurvey) importID() pulumi.ID {
	if !s.decision.Start.TakeOver || s.ctx.DryRun() {
		return ""
	}
	return pulumi.ID(s.id.String())
}

// prepareStart does what the release needs where a plain install or upgrade will not do.
func (s *chartSurvey) prepareStart() error {
	start := s.decision.Start
	if start.ReuseName {
		s.fill("replace", true)
	}
	// An upgrade with no values at all would keep the old ones, and the provider would save them in plain text.
	if current := s.decision.Current; current != nil && len(current.Values.Leaves()) > 0 && len(s.plainValues.Leaves()) == 0 && !s.isOn("reuseValues") {
		s.fill("resetValues", true)
	}
	switch {
	case start.TakeOver && s.ctx.DryRun():
		s.warn("the update takes the running release %s over and upgrades it in place, although this preview shows it as new", s.id)
	case start.TakeOver:
		return s.addRevision(s.decision.Current, "Taken over by Pulumi")
	case start.EndPending != nil && !s.ctx.DryRun():
		return s.addRevision(start.EndPending, decide.WasKilled)
	}
	return nil
}

func (s *chartSurvey) addRevision(release *decide.Release, description string) error {
	secret, err := decide.EmptyRevision(release, description)
	if err != nil {
		return err
	}
	c, err := s.patch("revision", recordObject(release.ID, release.Revision+1), "crd2sdk", resource.NewPropertyValue(secret.Root))
	if err != nil {
		return err
	}
	return s.await(c)
}

// checkSteady catches a release that was uninstalled and installed again behind the stack's back, up to the same
// revision. The survey takes that one for its own, but `pulumi up --refresh` shows the engine the difference.
func (s *chartSurvey) checkSteady(args *pulumi.ResourceHookArgs) error {
	if running := text(args.OldOutputs["version"]); s.steady && running != text(s.saved.outputs, "version") {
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
