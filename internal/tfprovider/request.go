package tfprovider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/crd2sdk/crd2sdk/templates/go/decide"
)

// request is what a crd2sdk_install asks for. It needs no cluster.
type request struct {
	block  attributes
	plan   *decide.Plan
	module *module
	values *chartValues
	id     decide.ReleaseID
	source decide.Source
	address
	// otherName is that of a chart which is not the SDK's.
	otherName string
}

// locationAttributes say which chart is installed.
var locationAttributes = []string{"chart", "repository", "version", "repository_username", "repository_password"}

func releaseID(block attributes) decide.ReleaseID {
	return decide.ReleaseID{Namespace: block.text("namespace"), Name: block.text("name")}
}

func (r *request) locate() (err error) {
	asked := decide.Source{Chart: r.block.text("chart"), Repo: r.block.text("repository"), Version: r.block.text("version")}
	isLocal := asked.Repo == "" && isOnDisk(asked.Chart)
	if isLocal && !strings.ContainsAny(asked.Chart, `/\`) {
		asked.Chart = "./" + asked.Chart
	}
	// helm_release needs its chart in the plan, so that must not rest on values, which may be unknown then.
	if r.source, err = r.plan.Locate(asked, decide.Tree{Root: decide.Unknown}); err != nil {
		return err
	}
	r.address = address{r.source.Chart, r.source.Repo, r.source.Version, r.block.text("repository_username"), r.block.text("repository_password")}
	if r.source.Archive != "" {
		r.chart = r.asset(r.source.Archive)
		return nil
	}
	if r.address, err = r.unshadow(); err != nil || !r.source.Other() {
		return err
	}
	file, err := r.fetch()
	if err != nil {
		return err
	}
	chart, err := loader.Load(file)
	if err != nil {
		return fmt.Errorf("helm_chart: %w", err)
	}
	has := chart.Metadata.Version
	if r.otherName = chart.Name(); strings.TrimPrefix(has, "v") != strings.TrimPrefix(r.version, "v") {
		if r.version = has; asked.Version != "" {
			return fmt.Errorf("helm_version must be one exact version, and the chart that it leads to has %s", has)
		}
	}
	return nil
}

// asset keeps the spelling of the module's folder, since helm_release would take any other for a change.
func (r *request) asset(name string) string { return r.block.text("module") + "/" + path.Base(name) }

// chartSurvey is what a run has found out about a chart's install.
type chartSurvey struct {
	*survey
	*request
	notes    installNotes
	intent   decide.Intent
	decision *decide.Decision
	// steady says that the release stays as it is. occupant is the one that has the wanted name, if any.
	steady   bool
	occupant *liveRelease
	// drifted says that someone has given the release other values, which the Helm provider does not notice.
	drifted bool
	// objects are those that the release will have. They are nil if that is not known.
	objects []decide.Tree
}

// decideOn takes the block that the state has, which is empty at first. unchanged says that the configuration is as it was then.
func (s *chartSurvey) decideOn(ctx context.Context, saved attributes, unchanged bool) (err error) {
	memory, cluster, err := s.findReleases(ctx, saved)
	if err != nil {
		return err
	}
	if o := s.occupant; unchanged && memory.Release != nil && o != nil {
		given, _ := o.Values.Root.(fields)
		wanted := s.values.forHelm()
		sameValues := len(given)+len(wanted) == 0 || reflect.DeepEqual(given, wanted)
		s.steady = sameValues && o.Status == "deployed" && strings.TrimPrefix(o.Version, "v") == strings.TrimPrefix(s.version, "v")
		s.drifted = !sameValues && o.changedByHand
	}
	s.intent = decide.Intent{
		Versions: decide.Versions{Chart: s.version, SDK: s.plan.SDKVersion}, Overwrite: s.block.texts("overwrite_crds"), Options: "HelmOptions",
	}
	if err := s.findCRDs(ctx, memory.Release != nil && *memory.Release == s.id); err != nil {
		return err
	}
	if s.steady {
		s.intent.Rendered = nil
	} else {
		w := s.plan.Wanted(s.id, s.source, s.values.merged)
		w.Chart, w.VersionAsked, w.ReplacesValues = cmp.Or(w.Chart, s.otherName), s.block.text("version") != "", s.block.flag("reset_values")
		w.DeleteCRDs, w.TakeOwnership, w.Adopt = s.block.flag("delete_crds"), s.block.flag("take_ownership"), s.block.flag("adopt_release")
		w.Adopting, s.intent.Release = len(saved) == 0 && memory.Release != nil, w
	}
	s.decision, err = s.decide(ctx, s.intent, memory, cluster)
	return err
}

// findReleases reads the wanted release, and the one that the state has.
func (s *chartSurvey) findReleases(ctx context.Context, saved attributes) (memory decide.Memory, cluster decide.Cluster, err error) {
	memory.CRDs, cluster.Releases = s.notes.CRDs, map[decide.ReleaseID]*decide.Release{}
	if s.occupant, err = s.release(ctx, s.id); err != nil {
		return memory, cluster, err
	}
	// With no state, a release that Terraform has made may be that of a helm_release which is in the state already.
	before, own := s.id, s.occupant
	if len(saved) > 0 && releaseID(saved) != s.id {
		before, s.notes.Began = releaseID(saved), false
		if own, err = s.release(ctx, before); err != nil {
			return memory, cluster, err
		}
	}
	if own != nil && (own.byTerraform || len(saved) > 0 && releaseID(saved) == before) && (own.Deployed > 0 || own.Status == "uninstalling") {
		memory.Release, cluster.Releases[before] = &before, own.Release
	}
	if s.occupant != nil {
		// A run that is killed may have saved no state at all.
		memory.Interrupted, cluster.Releases[s.id] = s.occupant.byTerraform, s.occupant.Release
	}
	return memory, cluster, nil
}

// findCRDs renders the chart, which shows exactly which CRDs these values bring.
func (s *chartSurvey) findCRDs(ctx context.Context, isUpgrade bool) (err error) {
	excluded, skipsFolders := s.block.texts("exclude_crds"), s.block.flag("skip_crds")
	if !s.source.Other() && !skipsFolders {
		if s.intent.Applied, err = shipped(s.plan, s.plan.InFolders(s.values.merged), excluded); err != nil {
			return err
		}
	}
	if s.steady && s.plan.Apart == "" && !s.source.Other() {
		return nil
	}
	r := rendering{values: s.values, cluster: s.config, release: common.ReleaseOptions{
		Name: s.id.Name, Namespace: s.id.Namespace, Revision: 1, IsInstall: !isUpgrade, IsUpgrade: isUpgrade,
	}}
	var whole, folders []decide.Tree
	if r.file, err = s.fetch(); err == nil {
		s.objects, folders, err = r.render(ctx)
	} else if !s.source.Other() {
		// The Helm provider may have credentials of its own. If not, it reports the cause.
		err = errNoRendering
	}
	if err != nil && !s.block.areKnown(valueAttributes...) {
		return errUndecided
	} else if errors.Is(err, errNoRendering) && s.plan.Apart == "" && !s.source.Other() {
		s.intent.Rendered, err = s.plan.Assumed(s.source, s.values.merged, s.block.flag("delete_crds"))
		return err
	} else if errors.Is(err, errNoRendering) {
		return fmt.Errorf("%w with these values, so its CRDs are not known; `helm template` says why", err)
	} else if err != nil {
		return err
	}
	if s.intent.Rendered, err = decide.RenderedCRDs(s.objects); err != nil || s.plan.Apart == "" && !s.source.Other() {
		return err
	}
	if !s.source.Other() {
		r.file, r.offline, r.apis = s.asset(s.plan.Archive), true, s.plan.APIs
		if whole, folders, err = r.render(ctx); err != nil {
			return fmt.Errorf("cannot tell which CRDs the chart has: %w", err)
		}
	}
	if !skipsFolders {
		whole = append(whole, folders...)
	}
	s.intent.Applied, err = decide.AppliedCRDs(whole, s.objects)
	s.intent.Applied = slices.DeleteFunc(s.intent.Applied, func(c *decide.CRD) bool { return decide.Matches(excluded, c.Name()) })
	return err
}
