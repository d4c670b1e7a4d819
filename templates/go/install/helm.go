package install

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/crd2sdk/crd2sdk/templates/go/decide"
)

// Helm keeps each revision of a release in a Secret. The SDK reads those, and never the provider's Release, because
// Pulumi would save the values of that in plain text. The data of a Secret it always encrypts.

// helmRecord is the part that matters here of one revision.
type helmRecord struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	Revision  int    `json:"version"`
	Info      struct {
		Status      string `json:"status"`
		Description string `json:"description"`
	} `json:"info"`
	Chart struct {
		Metadata struct {
			Name    string `json:"name"`
			Version string `json:"version"`
		} `json:"metadata"`
	} `json:"chart"`
	Values   any    `json:"config,omitempty"`
	Manifest string `json:"manifest,omitempty"`
	Hooks    []struct {
		Kind, Name string
		Events     []string
	} `json:"hooks,omitempty"`
}

func recordObject(id decide.ReleaseID, revision int) objectRef {
	return objectRef{APIVersion: "v1", Kind: "Secret", Namespace: id.Namespace, Name: fmt.Sprintf("sh.helm.release.v1.%s.v%d", id.Name, revision)}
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

func (in *installation) readRecord(id decide.ReleaseID, revision int) (*helmRecord, error) {
	data, err := in.readLive(recordRole(id, revision), recordObject(id, revision))
	if err != nil || data == nil {
		return nil, err
	}
	var secret struct {
		Data struct{ Release []byte }
	}
	var r helmRecord
	if err = json.Unmarshal(data, &secret); err == nil {
		var unzipped *gzip.Reader
		if unzipped, err = gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(secret.Data.Release))); err == nil {
			err = json.NewDecoder(unzipped).Decode(&r)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("reading revision %d of the Helm release %s: %w", revision, id, err)
	}
	return &r, nil
}

// liveRelease is a release as the cluster has it.
type liveRelease struct {
	decide.Release
	// objects are those of the revision that runs, or else of the last.
	objects []resource.PropertyValue
}

// readRelease goes back from the last revision to the one that runs. An uninstall goes by the first, and an upgrade
// by the second.
func (in *installation) readRelease(id decide.ReleaseID, last int) (*liveRelease, error) {
	live := &liveRelease{Release: decide.Release{ID: id, Revision: last}}
	for revision := last; revision > 0 && live.Deployed == 0; revision-- {
		r, err := in.readRecord(id, revision)
		if err != nil {
			return nil, err
		} else if r == nil {
			// Helm has pruned the records before this one, so the release is no first install.
			live.Deployed = revision
			break
		}
		if slices.Contains([]string{"deployed", "superseded", "uninstalled"}, r.Info.Status) {
			live.Deployed = revision
		}
		if revision == last {
			live.Status = r.Info.Status
		}
		if revision == last || live.Deployed > 0 || live.objects == nil {
			live.take(r)
		}
	}
	return live, nil
}

// take adds what a revision has to what the later ones had.
func (live *liveRelease) take(r *helmRecord) {
	live.Chart, live.Version = r.Chart.Metadata.Name, r.Chart.Metadata.Version
	live.Values, live.objects = leaves(resource.NewPropertyValue(r.Values)), parseObjects(r.Manifest)
	add := func(list *[]string, name string) {
		if !slices.Contains(*list, name) {
			*list = append(*list, name)
		}
	}
	for _, object := range live.objects {
		if text(object, "kind") == crdKind && text(object, "metadata", "annotations", decide.KeepKey) != "keep" {
			add(&live.Unkept, text(object, "metadata", "name"))
		}
	}
	for _, hook := range r.Hooks {
		if on := func(event string) bool { return slices.Contains(hook.Events, event) }; on("pre-delete") || on("post-delete") {
			add(&live.DeleteHooks, hook.Kind+" "+hook.Name)
		} else if on("post-install") && !on("post-upgrade") {
			add(&live.InstallHooks, hook.Kind+" "+hook.Name)
		}
	}
}

// emptyRevision returns the Secret of a further revision that failed, and has no objects and no values. Helm passes
// over such a one. It ends an install that is pending, and it is all that an import of the release reads.
func emptyRevision(release *decide.Release, description string) (objectRef, resource.PropertyValue, error) {
	r := helmRecord{Name: release.ID.Name, Namespace: release.ID.Namespace, Revision: release.Revision + 1}
	// The version differs from any that is wanted, so that an upgrade always follows.
	r.Info.Status, r.Info.Description, r.Chart.Metadata.Name, r.Chart.Metadata.Version = "failed", description, release.Chart, "0.0.0-none"
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	err := errors.Join(json.NewEncoder(writer).Encode(r), writer.Close())
	encode := base64.StdEncoding.EncodeToString
	return recordObject(release.ID, r.Revision), resource.NewPropertyValue(map[string]any{
		"type":     "helm.sh/release.v1",
		"data":     map[string]any{"release": encode([]byte(encode(zipped.Bytes())))},
		"metadata": map[string]any{"labels": map[string]any{"owner": "helm", "name": r.Name, "status": r.Info.Status, "version": strconv.Itoa(r.Revision)}},
	}), err
}
