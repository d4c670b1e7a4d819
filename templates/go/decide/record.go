package decide

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// Helm keeps each revision of a release in a Secret.

// record is the part that matters here of one revision.
type record struct {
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

// RecordName returns the name of a revision's Secret.
func RecordName(id ReleaseID, revision int) string {
	return fmt.Sprintf("sh.helm.release.v1.%s.v%d", id.Name, revision)
}

func parseRecord(secretJSON []byte) (*record, error) {
	var secret struct {
		Data struct{ Release []byte }
	}
	if err := json.Unmarshal(secretJSON, &secret); err != nil {
		return nil, err
	}
	unzipped, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(secret.Data.Release)))
	if err != nil {
		return nil, err
	}
	var r record
	return &r, json.NewDecoder(unzipped).Decode(&r)
}

// ReadRelease goes back from the last revision to the one that runs. An uninstall goes by the first, and an upgrade
// by the second. read returns a revision's Secret as JSON, or nil if there is none.
func ReadRelease(id ReleaseID, last int, read func(revision int) ([]byte, error)) (*Release, error) {
	live := &Release{ID: id, Revision: last}
	for revision := last; revision > 0 && live.Deployed == 0; revision-- {
		secret, err := read(revision)
		if err != nil {
			return nil, err
		} else if secret == nil {
			// Helm has pruned the records before this one, so the release is no first install.
			live.Deployed = revision
			break
		}
		r, err := parseRecord(secret)
		if err != nil {
			return nil, fmt.Errorf("reading revision %d of the Helm release %s: %w", revision, id, err)
		}
		if slices.Contains([]string{"deployed", "superseded", "uninstalled"}, r.Info.Status) {
			live.Deployed = revision
		}
		if revision == last {
			live.Status = r.Info.Status
		}
		if revision == last || live.Deployed > 0 || live.Objects == nil {
			live.take(r)
		}
	}
	return live, nil
}

// take adds what a revision has to what the later ones had.
func (live *Release) take(r *record) {
	live.Chart, live.Version = r.Chart.Metadata.Name, r.Chart.Metadata.Version
	live.Values, live.Objects = Tree{r.Values}, ParseObjects(r.Manifest)
	add := func(list *[]string, name string) {
		if !slices.Contains(*list, name) {
			*list = append(*list, name)
		}
	}
	for _, object := range live.Objects {
		if object.Text("kind") == crdKind && object.Text("metadata", "annotations", KeepKey) != "keep" {
			add(&live.Unkept, object.Text("metadata", "name"))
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

// WasKilled describes the revision that [Start.EndPending] asks for.
const WasKilled = "The install before this one was killed"

// EmptyRevision returns the Secret of a further revision that failed, and has no objects and no values. Helm passes
// over such a one. It ends an install that is pending, and it is all that an import of the release reads.
func EmptyRevision(release *Release, description string) (secret Tree, err error) {
	r := record{Name: release.ID.Name, Namespace: release.ID.Namespace, Revision: release.Revision + 1}
	// The version differs from any that is wanted, so that an upgrade always follows.
	r.Info.Status, r.Info.Description, r.Chart.Metadata.Name, r.Chart.Metadata.Version = "failed", description, release.Chart, "0.0.0-none"
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	err = errors.Join(json.NewEncoder(writer).Encode(r), writer.Close())
	encode := base64.StdEncoding.EncodeToString
	return Tree{map[string]any{
		"apiVersion": "v1", "kind": "Secret", "type": "helm.sh/release.v1",
		"data": map[string]any{"release": encode([]byte(encode(zipped.Bytes())))},
		"metadata": map[string]any{
			"name": RecordName(release.ID, r.Revision), "namespace": r.Namespace,
			"labels": map[string]any{"owner": "helm", "name": r.Name, "status": r.Info.Status, "version": strconv.Itoa(r.Revision)},
		},
	}}, err
}
