package install

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/templates/go/decide"
)

// chartSurvey is what a run has found out about a chart's install.
type chartSurvey struct {
	*installation
	*request
	intent   decide.Intent
	decision *decide.Decision
	// steady says that the release stays as it is. Nothing more is then looked up for it.
	steady bool
	live   map[decide.ReleaseID]*decide.Release
	// objects are those that the release will have. They are nil if that is not known.
	objects []decide.Tree
	// isUndecided marks a preview that leaves the decision to the update.
	isUndecided bool
	// before are the children that the release follows.
	before []pulumi.Resource
}

// beforeRelease decides, and writes all that must come before the release.
func (in *installation) beforeRelease(args *arguments) (*chartSurvey, error) {
	if in.provider.rendersYAML {
		return nil, errors.New("the provider has renderYamlToDirectory, which a Helm release ignores: it would install into whatever cluster " +
			"it finds. To render the chart there, declare a helm.sh/v4 Chart with that provider in place of this component")
	}
	r, err := in.resolve(args)
	if err != nil {
		return nil, err
	}
	close(in.started)
	if err := errors.Join(in.provider.checkOptions(r), in.locate(r)); err != nil {
		return nil, err
	}
	in.hasSecretValues = r.inputs["values"].ContainsSecrets()
	s := &chartSurvey{installation: in, request: r, live: map[decide.ReleaseID]*decide.Release{}}
	err = s.survey()
	if s.isUndecided = in.ctx.DryRun() && errors.Is(err, errUndecided); s.isUndecided {
		s.steady = false
		s.decision, err = in.undecided(s.intent)
	}
	if err != nil {
		return nil, err
	}
	return s, s.makeWay()
}

func (s *chartSurvey) survey() (err error) {
	s.intent = decide.Intent{
		Versions:  decide.Versions{Chart: text(s.inputs["version"]), SDK: s.plan.SDKVersion},
		Overwrite: texts(s.options, "overwriteCrds"), Options: "HelmOptions",
	}
	if err := s.findShipped(); err != nil {
		return err
	}
	if s.hasCluster() && s.isUnknown(s.plan) {
		return errUndecided
	}
	cluster, err := s.findReleases()
	if err != nil {
		return err
	}
	if !s.steady || s.plan.Apart != "" || s.source.Other() && len(s.plan.Applied) > 0 {
		if err := s.findRendered(); err != nil {
			return err
		}
	}
	excluded := texts(s.options, "excludeCrds")
	s.intent.Applied = slices.DeleteFunc(s.intent.Applied, func(c *decide.CRD) bool { return decide.Matches(excluded, c.Name()) })

	memory := s.history.memory(s.saved)
	if s.steady {
		s.intent.Rendered = nil
	} else {
		s.intent.Release = s.wanted()
		// If the state has the component but not the release, a run died between the two, and a release that never ran
		// is that run's. The exception is a run that found the release there already: its read of it is in the state.
		if occupant := s.live[s.id]; occupant != nil {
			record := recordObject(s.id, occupant.Revision)
			memory.Interrupted = s.state[s.history.component] != nil && !s.history.has(record.patchToken(), recordRole(s.id, occupant.Revision))
		}
	}
	if s.decision, err = s.decide(s.intent, memory, cluster); err != nil || s.saved != nil || s.decision.Current != nil || !s.hasCluster() {
		return err
	}
	return s.checkPredecessors()
}

func (s *chartSurvey) wanted() *decide.Wanted {
	w := s.plan.Wanted(s.id, s.source, s.plainValues)
	w.VersionAsked, w.ReplacesValues = text(s.options, "version") != "", s.isOn("resetValues") || s.isOn("reuseValues")
	w.DeleteCRDs, w.TakeOwnership, w.Adopt, w.Adopting = s.isOn("deleteCrds"), s.isOn("takeOwnership"), s.isOn("adoptRelease"), s.adopting
	return w
}

// findShipped takes the CRDs of the chart's crds/ folders from the SDK's assets.
func (s *chartSurvey) findShipped() (err error) {
	excluded := texts(s.options, "excludeCrds")
	if err := s.plan.CheckExcluded(excluded, s.source); err != nil && !s.options.ContainsUnknowns() {
		return err
	}
	if len(excluded) > 0 {
		// Helm would create those that are missing.
		s.inputs["skipCrds"] = resource.NewProperty(true)
	}
	if !s.source.Other() && !s.isOn("skipCrds") {
		names := s.plan.InFolders(s.plainValues)
		s.intent.Applied, err = s.shippedCRDs(slices.DeleteFunc(names, func(name string) bool { return decide.Matches(excluded, name) }))
	}
	return err
}

// findReleases reads the stack's release and the wanted one, unless they are one that stays as it is.
func (s *chartSurvey) findReleases() (cluster decide.Cluster, err error) {
	if !s.hasCluster() {
		return cluster, nil
	}
	known := map[decide.ReleaseID]int{s.id: 0}
	if saved := s.saved; saved != nil {
		known[saved.id] = saved.revision()
	}
	cluster.Releases = map[decide.ReleaseID]*decide.Release{}
	for id, revision := range known {
		last, err := s.lastRevision(id, revision)
		if s.steady = err == nil && last == revision && s.isAsSaved(); err != nil || s.steady {
			return cluster, err
		}
		if last > 0 {
			if s.live[id], err = s.readRelease(id, last); err != nil {
				return cluster, err
			}
			cluster.Releases[id] = s.live[id]
		}
	}
	return cluster, nil
}

// findRendered has the provider render the chart, which shows exactly which CRDs these values bring.
func (s *chartSurvey) findRendered() (err error) {
	if s.objects, err = s.render(s.rendering()); err != nil {
		if s.values.ContainsUnknowns() && s.hasCluster() {
			return errUndecided
		}
		return s.assumeRendered()
	}
	if s.intent.Rendered, err = decide.RenderedCRDs(s.objects); err != nil {
		return err
	}

	// What the whole chart has beyond that is for the SDK to apply.
	whole := s.rendering()
	whole.SkipFolders = s.isOn("skipCrds")
	if s.plan.Apart != "" && !s.source.Other() {
		if whole.Path, err = s.unpack(s.plan.Archive); err != nil {
			return err
		}
		whole.APIs = s.plan.APIs
	} else if !s.source.Other() || whole.SkipFolders || len(s.plan.Applied) == 0 {
		return nil
	}
	all, err := s.render(whole)
	if err != nil {
		return fmt.Errorf("cannot tell which CRDs the chart has: %w", err)
	}
	s.intent.Applied, err = decide.AppliedCRDs(all, s.objects)
	return err
}

// assumeRendered goes by the plan, where the chart renders only in Helm.
func (s *chartSurvey) assumeRendered() (err error) {
	if s.source.Other() && len(s.plan.Applied) > 0 {
		s.warn("CRDs in the chart's crds/ folder will not be upgraded: this SDK has those of %s %s, and HelmOptions names another chart or version", s.plan.Name, s.plan.Version)
	}
	if s.plan.Apart != "" && !s.source.Other() && s.hasCluster() {
		s.warn("%v, so its CRDs are left to Helm, which does not upgrade all of them", errNoRendering)
		if err := s.useArchive(s.request, s.plan.Archive); err != nil {
			return err
		}
	}
	s.intent.Rendered, err = s.plan.Assumed(s.source, s.plainValues, s.isOn("deleteCrds"))
	return err
}
