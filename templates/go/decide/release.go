package decide

import (
	"slices"
	"strings"
)

// ReleaseID identifies a Helm release in a cluster.
type ReleaseID struct{ Namespace, Name string }

func (id ReleaseID) String() string { return id.Namespace + "/" + id.Name }

// Wanted is the release that the program asks for.
type Wanted struct {
	ID ReleaseID
	// Chart is the chart's name, or "" if the program names another chart than the SDK's.
	Chart string
	// VersionAsked says that the program names the chart's version itself.
	VersionAsked bool
	// Values has the path of each value that is set. ReplacesValues says that the program has chosen what becomes
	// of those of a running release.
	Values         [][]string
	ReplacesValues bool
	// KnownCRDs are those that the SDK's chart can render.
	KnownCRDs []string
	// KeepOff says that the values switch the keep policy off. The others are the options of the same names.
	KeepOff, DeleteCRDs, Adopt, TakeOwnership bool
	// Adopting says that the release of the [Memory] is another resource's, which this run takes over.
	Adopting bool
}

// Release is what Helm has recorded of a release.
type Release struct {
	ID ReleaseID
	// Revision and Status are those of the last record, and Deployed is the revision that runs: 0 if none ever has.
	Revision, Deployed int
	Status             string
	Chart, Version     string
	// Values were given to the revision that runs, or else to the last, and Objects are its manifest.
	Values  Tree
	Objects []Tree
	// Unkept names the CRDs that its manifest has with no keep policy.
	Unkept []string
	// DeleteHooks are the objects that an uninstall creates, and InstallHooks those that only an install does, afterwards.
	DeleteHooks, InstallHooks []string
}

// Start is how the release must begin, where a plain install or upgrade will not do.
type Start struct {
	// ReuseName installs over records that never ran, or no longer do.
	ReuseName bool
	// TakeOver upgrades a running release that the state lacks.
	TakeOver bool
	// EndPending, if set, is a release whose last record says that an install is under way, though its run is dead.
	EndPending *Release
}

func (d *decider) release() {
	want, saved := d.intent.Release, d.memory.Release
	if want == nil {
		return
	}
	if saved != nil {
		if d.Current = d.cluster.Releases[*saved]; d.Current != nil && d.Current.Status == "uninstalled" {
			d.Current = nil
		}
	}
	if occupant := d.cluster.Releases[want.ID]; occupant != nil && occupant != d.Current {
		d.occupied(occupant)
	}
	current := d.Current
	if current == nil || len(d.refusals) > 0 {
		return
	}
	d.checkIdle(current)
	d.checkVersion(current)
	if current.ID != want.ID {
		d.checkMove(current)
	} else if current.Deployed == 0 && len(current.InstallHooks) > 0 {
		d.note("the first install of %s failed, and Helm finishes it as an upgrade, which does not run its post-install hooks: %s",
			current.ID, listed(current.InstallHooks))
	}
	if d.Start.TakeOver || want.Adopting {
		d.checkTakeOver(current)
	}
}

// occupied decides on a release that has the wanted name, and that the state lacks.
func (d *decider) occupied(occupant *Release) {
	want := d.intent.Release
	isOwn := d.Current == nil && (want.Adopt || d.memory.Interrupted) && (want.Chart == "" || want.Chart == occupant.Chart)
	switch {
	case occupant.Status == "uninstalled":
		d.Start.ReuseName = true
	case isOwn && occupant.Deployed == 0 && occupant.Status != "uninstalling":
		if d.Start.ReuseName = true; occupant.Status != "failed" {
			d.Start.EndPending = occupant
		}
		d.note("an earlier install of %s did not finish, so it is installed again over the objects that it left", occupant.ID)
	case d.Current != nil:
		d.refuse("the release cannot move from %s to %s, because the cluster has another release there. Choose another name or namespace", d.Current.ID, want.ID)
	case want.Adopt:
		d.Current, d.Start.TakeOver = occupant, true
	default:
		d.refuse("the cluster already has the Helm release %s, of chart %s %s, and it is not this component's. "+
			"Set %s.AdoptRelease to take it over with nothing reinstalled, or choose another name or namespace",
			occupant.ID, occupant.Chart, occupant.Version, d.intent.Options)
	}
}

func (d *decider) checkIdle(current *Release) {
	switch {
	case strings.HasPrefix(current.Status, "pending-"):
		d.refuse("the Helm release %s is %s. If nobody is working on it, its run was killed: `helm rollback %s %d --namespace %s` "+
			"ends that, and the next update goes ahead", current.ID, current.Status, current.ID.Name, max(current.Deployed, 1), current.ID.Namespace)
	case current.Status == "uninstalling":
		d.refuse("the Helm release %s is being uninstalled. Once that has ended, `pulumi up --refresh` installs it again", current.ID)
	}
}

func (d *decider) checkVersion(current *Release) {
	wanted := d.intent.Versions.Chart
	switch {
	case compare(wanted, current.Version) >= 0:
	case d.intent.Release.VersionAsked:
		d.note("downgrading chart %s from %s to %s, as %s.Version asks", current.Chart, current.Version, wanted, d.intent.Options)
	default:
		d.refuse("the cluster runs chart %s %s, and this SDK would downgrade it to %s. Generate the SDK from %[2]s or later, "+
			"or set %[4]s.Version: to %[2]q to stay on it, or to %[3]q to go back", current.Chart, current.Version, wanted, d.intent.Options)
	}
}

// checkMove looks at the uninstall that a new name or namespace brings. There, Helm goes by the manifest that it has recorded.
func (d *decider) checkMove(current *Release) {
	want, part := d.intent.Release, "name"
	if want.ID.Namespace != current.ID.Namespace {
		part = "namespace"
	}
	if len(current.DeleteHooks) > 0 {
		d.refuse("moving the release from %s to %s uninstalls it, which runs the chart's uninstall hooks, and those may wipe its data: %s. "+
			"Keep the old %s, or first switch the hooks off in the chart's values", current.ID, want.ID, listed(current.DeleteHooks), part)
	}
	if len(current.Unkept) > 0 && !want.KeepOff {
		d.refuse("moving the release from %s to %s uninstalls it, and Helm would delete these CRDs and every object of their kinds: %s. "+
			"Run one update with the old %s first, which makes Helm keep them", current.ID, want.ID, listed(current.Unkept), part)
	}
}

// checkTakeOver refuses a take-over that would change the release by accident. It names values, and never quotes one.
func (d *decider) checkTakeOver(current *Release) {
	want := d.intent.Release
	if want.Chart != "" && want.Chart != current.Chart {
		d.refuse("the Helm release %s is of chart %s, and this SDK installs %s", current.ID, current.Chart, want.Chart)
		return
	}
	var unset []string
	for _, path := range current.Values.Leaves() {
		if !slices.ContainsFunc(want.Values, func(own []string) bool { n := min(len(own), len(path)); return slices.Equal(own[:n], path[:n]) }) {
			unset = append(unset, strings.Join(path, "."))
		}
	}
	if len(unset) > 0 && !want.ReplacesValues {
		d.refuse("the Helm release %s has values that the program does not set, and would lose them: %s. Set them (`helm get values %s --namespace %s` "+
			"prints them), or let them go with %s.ResetValues", current.ID, listed(unset), current.ID.Name, current.ID.Namespace, d.intent.Options)
	}
}
