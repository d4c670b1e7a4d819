// Package decide says what an install may write, given what the cluster has. It is pure, and knows no engine:
// a caller reads the SDK's [Plan] and the cluster, calls [Decide], and carries the [Decision] out.
package decide

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/blang/semver"
)

// Intent is what the program asks for.
type Intent struct {
	// Release is nil for an install of CRDs alone, and for a release that this run leaves as it is.
	Release *Wanted
	// Versions are those of the chart to install, if there is one, and of the SDK.
	Versions Versions
	// Applied are the CRDs that the install writes itself, and Rendered those that Helm will write.
	Applied, Rendered []*CRD
	// Overwrite has the patterns of the CRDs that may be written whatever they lose.
	Overwrite []string
	// Options is how messages name the place of the options, such as "HelmOptions".
	Options string
}

// Versions say how new an install is.
type Versions struct {
	Chart string `json:"chart,omitempty"`
	SDK   string `json:"sdk,omitempty"`
}

// Memory is what earlier runs of this install have left in their state.
type Memory struct {
	// Release is the one that the state has, if any.
	Release *ReleaseID
	// Interrupted says that an earlier run may have begun to install a release, and has not saved it.
	Interrupted bool
	CRDs        map[string]Written
	// Patched names the CRDs that the install has applied with no entry in CRDs.
	Patched []string
	// Deleters names, by a CRD's UID, another resource of the same state that would delete it.
	Deleters map[string]string
}

// Written describes a definition that an install has given the cluster, by digests.
type Written struct {
	Versions
	Outline  string `json:"outline"`
	Manifest string `json:"manifest,omitempty"`
}

// Cluster is what has been looked up. What does not exist has no entry.
type Cluster struct {
	// Releases has the wanted release and that of the [Memory].
	Releases map[ReleaseID]*Release
	// CRDs has those that [CRDsToRead] names, and Installed the releases that [OwnersToCheck] does.
	CRDs      map[string]*CRD
	Installed map[ReleaseID]bool
}

// Decision is what to do.
type Decision struct {
	// Patches come before the release, and Restores after it.
	Patches, Restores []Patch
	Start             Start
	// Current is the release that this run upgrades, moves or takes over, if any.
	Current *Release
	// Changing has each CRD whose outline this run changes, with the outline that it has now: empty if it is missing.
	Changing map[string]Outline
	// Notes are for the user, and CRDs is for the [Memory] of the next run.
	Notes []string
	CRDs  map[string]Written
}

type decider struct {
	intent  Intent
	memory  Memory
	cluster Cluster
	Decision
	refusals []error
}

// Decide returns what to write, or every reason to write nothing.
func Decide(intent Intent, memory Memory, cluster Cluster) (*Decision, error) {
	d := newDecider(intent, memory, cluster)
	if d.release(); len(d.refusals) == 0 {
		for _, ours := range intent.Applied {
			d.applied(ours)
		}
		for _, ours := range intent.Rendered {
			d.rendered(ours)
		}
		d.dropped()
	}
	if err := errors.Join(d.refusals...); err != nil {
		return nil, err
	}
	return &d.Decision, nil
}

func newDecider(intent Intent, memory Memory, cluster Cluster) *decider {
	d := &decider{intent: intent, memory: memory, cluster: cluster, Decision: Decision{Changing: map[string]Outline{}, CRDs: map[string]Written{}}}
	maps.Copy(d.CRDs, memory.CRDs)
	return d
}

// CRDsToRead returns the names of the CRDs that the run may write or delete, sorted. cluster needs only its Releases.
func CRDsToRead(intent Intent, memory Memory, cluster Cluster) []string {
	d := newDecider(intent, memory, cluster)
	if d.release(); len(d.refusals) > 0 {
		return nil
	}
	names := d.atRisk()
	for _, ours := range slices.Concat(intent.Applied, intent.Rendered) {
		names = append(names, ours.Name())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// OwnersToCheck returns the other releases whose marks are on CRDs that the wanted one renders.
func OwnersToCheck(intent Intent, memory Memory, cluster Cluster) (owners []ReleaseID) {
	for _, ours := range intent.Rendered {
		live := cluster.CRDs[ours.Name()]
		if live == nil {
			continue
		}
		owner := live.owner()
		if owner.Name != "" && owner != intent.Release.ID && (memory.Release == nil || owner != *memory.Release) && !slices.Contains(owners, owner) {
			owners = append(owners, owner)
		}
	}
	return owners
}

func (d *decider) refuse(format string, args ...any) {
	d.refusals = append(d.refusals, fmt.Errorf(format, args...))
}

func (d *decider) note(format string, args ...any) {
	d.Notes = append(d.Notes, fmt.Sprintf(format, args...))
}

// compare orders two versions. It returns 0 if either is not one.
func compare(a, b string) int {
	first, firstErr := semver.ParseTolerant(a)
	second, secondErr := semver.ParseTolerant(b)
	if firstErr != nil || secondErr != nil {
		return 0
	}
	return first.Compare(second)
}

// listed joins the first few of some names.
func listed(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
