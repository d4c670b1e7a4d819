package install

import (
	"fmt"

	"github.com/crd2sdk/crd2sdk/templates/go/decide"
)

// The SDK reads Helm's own records, and never the provider's Release, because Pulumi would save the values of that
// in plain text. The data of a Secret it always encrypts.

func recordObject(id decide.ReleaseID, revision int) objectRef {
	return objectRef{APIVersion: "v1", Kind: "Secret", Namespace: id.Namespace, Name: decide.RecordName(id, revision)}
}

func recordRole(id decide.ReleaseID, revision int) string {
	return fmt.Sprintf("record-%s-%s-%d", id.Namespace, id.Name, revision)
}

func (in *installation) isInstalled(id decide.ReleaseID) (bool, error) {
	return in.ask("Helm release", releaseType, id.String(), nil)
}

// lastRevision returns 0 if there is no such release. The provider cannot list Secrets, so this asks for them by
// name, from the revision that the state knows of.
func (in *installation) lastRevision(id decide.ReleaseID, known int) (int, error) {
	has := func(revision int) (bool, error) { return in.exists(recordObject(id, revision)) }
	revision := max(known, 1)
	found, err := has(revision)
	if err == nil && !found {
		if found, err = in.isInstalled(id); err != nil || !found {
			return 0, err
		}
		revision, err = in.anyRevision(id, known)
	}
	for found && err == nil {
		if found, err = has(revision + 1); found {
			revision++
		}
	}
	return revision, err
}

// anyRevision finds a record of a release whose early ones Helm has pruned. By default it keeps the last ten.
func (in *installation) anyRevision(id decide.ReleaseID, known int) (int, error) {
	var candidates []int
	for offset := range 40 {
		candidates = append(candidates, known+1+offset, 1+offset)
	}
	for revision := 45; revision <= 2000; revision += 5 {
		candidates = append(candidates, revision)
	}
	for _, revision := range candidates {
		if found, err := in.exists(recordObject(id, revision)); found || err != nil {
			return revision, err
		}
	}
	return 0, fmt.Errorf("the Helm release %s is installed, but its records are not among the Secrets of its namespace, "+
		"so this run cannot tell what it would change. The SDK needs Helm's default storage driver", id)
}

func (in *installation) readRelease(id decide.ReleaseID, last int) (*decide.Release, error) {
	return decide.ReadRelease(id, last, func(revision int) ([]byte, error) {
		return in.readLive(recordRole(id, revision), recordObject(id, revision))
	})
}
