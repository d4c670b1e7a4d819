package compat

import (
	"regexp"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

const valuesRoot = "values"

func (c *comparison) chart(before, after *chartAPI) {
	switch {
	case before == nil && after == nil:
		return
	case before == nil:
		c.add(ChartAdded, valuesRoot, "", "the SDK now installs the chart %s", code(after.Name))
		return
	case after == nil:
		c.add(ChartRemoved, valuesRoot, "", "the SDK no longer installs the chart %s", code(before.Name))
		return
	}
	if before.Version != after.Version {
		c.add(ChartVersionChanged, "chart", "", "goes from %s to %s", code(before.Version), code(after.Version))
	}
	if lost := lostKubeVersion(before.KubeVersion, after.KubeVersion); lost != nil {
		c.add(KubeVersionRaised, "chart", "", "needs Kubernetes %s, and no longer installs on %s", code(after.KubeVersion), lost)
	} else if lostKubeVersion(after.KubeVersion, before.KubeVersion) != nil {
		c.add(ValidationRelaxed, "chart", "", "no longer needs Kubernetes %s", code(before.KubeVersion))
	}
	c.demands(before.Demands, after.Demands)
	c.renamed(inPulumi, cursor{path: valuesRoot}, "component", before.Component, after.Component)
	// A stack knows the component and its release by the token, so another one replaces both.
	if before.Token != "" && before.Component == after.Component {
		c.renamed(inPulumi, cursor{path: valuesRoot}, "component's token", before.Token, after.Token)
	}
	c.fields(cursor{path: valuesRoot, inValues: true}, before.Values, after.Values)
}

func (c *comparison) demands(before, after []model.Demand) {
	for _, demand := range after {
		// A chart may reword its message, so the value counts where it is known.
		if slices.ContainsFunc(before, func(old model.Demand) bool {
			if len(old.Path) > 0 && len(demand.Path) > 0 {
				return slices.Equal(old.Path, demand.Path)
			}
			return old.Reason == demand.Reason
		}) {
			continue
		}
		path, message := valuesRoot, "the chart no longer installs with its defaults"
		for _, key := range demand.Path {
			path, message = path+step(key), "must now be set"
		}
		c.add(ValueRequired, path, "", "%s: %s", message, code(demand.Reason))
	}
}

var versionInRange = regexp.MustCompile(`\d+\.\d+\.\d+`)

// lostKubeVersion returns a version of Kubernetes that only the first of two ranges holds, or nil. Ranges cannot be
// subtracted, so it tries every minor version, and those around each bound.
func lostKubeVersion(before, after string) *semver.Version {
	if before == after {
		return nil
	}
	holds := func(bounds string, version *semver.Version) bool {
		constraint, err := semver.NewConstraint(bounds)
		return bounds == "" || err == nil && constraint.Check(version)
	}
	var candidates []*semver.Version
	for minor := range uint64(100) {
		candidates = append(candidates, semver.New(1, minor, 0, "", ""))
	}
	for _, text := range versionInRange.FindAllString(before+" "+after, -1) {
		if bound, err := semver.NewVersion(text); err == nil {
			candidates = append(candidates, bound, new(bound.IncPatch()), semver.New(bound.Major(), bound.Minor(), max(bound.Patch(), 1)-1, "", ""))
		}
	}
	kept := func(v *semver.Version) bool { return !holds(before, v) || holds(after, v) }
	lost := slices.DeleteFunc(slices.Clone(candidates), kept)
	if len(lost) == 0 {
		// Managed clusters have versions such as 1.30.2-eks-1, which only a range with "-0" holds.
		for _, v := range candidates {
			if managed := semver.New(v.Major(), v.Minor(), v.Patch()+1, "eks", ""); holds(before, v) && !kept(managed) {
				return managed
			}
		}
		return nil
	}
	// The one to name is next to what is left.
	slices.SortFunc(lost, (*semver.Version).Compare)
	if highest := lost[len(lost)-1]; highest.Minor() < 99 {
		return highest
	}
	return lost[0]
}
