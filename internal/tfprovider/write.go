package tfprovider

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/crd2sdk/crd2sdk/internal/apply"
	"github.com/crd2sdk/crd2sdk/internal/secrettext"
)

// objectNotes are what a write tells later plans.
type objectNotes struct {
	// Stored has a digest for each path at which the server stored something else than it was sent.
	Stored map[string]string `json:"stored,omitempty"`
	// Unready says that the wait after the write did not end well, so that the next apply waits again.
	Unready bool `json:"unready,omitempty"`
	// Manager is a patch's own field manager. Under the common one, it would remove the fields of every other resource.
	Manager string `json:"manager,omitempty"`
}

// writer is one object's turn with the cluster.
type writer struct {
	manifest
	block attributes
	// notes are those of the last write.
	notes    objectNotes
	client   *apply.Client
	patience apply.Patience
	diags    *diag.Diagnostics
}

func (r *objectResource) writer(ctx context.Context, block attributes, notes objectNotes, diags *diag.Diagnostics) (*writer, error) {
	w := &writer{manifest: manifestOf(block), block: block, notes: notes, diags: diags}
	deadline, err := r.deadlineOf(block)
	if err != nil {
		return w, err
	}
	w.patience = w.manifest.patience(ctx, deadline)
	// The module of an object that is being destroyed may be gone.
	if module, err := r.module(block.text("module")); err == nil {
		w.patience.Wordings = module.NotReady
	}
	w.client, err = r.connect(ctx)
	return w, err
}

const commonManager = "terraform"

func (w *writer) manager() string {
	if chosen := cmp.Or(w.block.text("field_manager"), commonManager); chosen != commonManager {
		return chosen
	}
	return cmp.Or(w.notes.Manager, commonManager)
}

// fail reports an error, if there is one, without the object's values.
func (w *writer) fail(verb string, err error) (failed bool) {
	var found diag.Diagnostics
	if errors.Is(err, apply.ErrConflict) {
		err = fmt.Errorf("%w\nSet force_conflicts to take them over, or leave them out", err)
	}
	if failed = report(&found, "", err); failed {
		w.diags.AddError(fmt.Sprintf("Cannot %s %s", verb, w.Ref), w.redact(found[0].Detail()))
	}
	return failed
}

func (m manifest) patience(ctx context.Context, deadline time.Duration) apply.Patience {
	wait := patience(ctx, m.Ref, deadline)
	say := wait.Say
	wait.Say = func(line string) { say(m.redact(line)) }
	return wait
}

// redact hides the manifest's texts in what a server or a rule says. Terraform does not tell a provider which are sensitive.
func (m manifest) redact(message string) string {
	const shortest = 4
	var spellings []string
	mapLeaves(m.Root, func(leaf any) any {
		if text, _ := leaf.(string); len(text) >= shortest && !slices.Contains([]string{m.APIVersion, m.Kind, m.Namespace, m.Name}, text) {
			spellings = append(spellings, secrettext.Spellings(text)...)
		}
		return nil
	})
	return secrettext.Redact(message, slices.DeleteFunc(spellings, func(line string) bool { return len(line) < shortest }))
}

// Create saves nothing if it fails. Terraform would mark the resource as tainted, and the next apply would delete the object.
func (r *objectResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	block, notes := attributesOf(req.Plan.Raw), objectNotes{}
	if block.flag("patch_existing") {
		notes.Manager = commonManager + "-patch-" + strings.ToLower(rand.Text()[:8])
	}
	w, err := r.writer(ctx, block, notes, &resp.Diagnostics)
	if err == nil {
		notes, err = w.write(ctx, w.checkPlace)
	}
	if notes.Unready {
		err = fmt.Errorf("%w\nThe object is in the cluster, and the next apply takes it up", err)
	}
	if !w.fail("create", err) {
		resp.State.Raw = w.block.value(req.Plan.Raw.Type())
		resp.Diagnostics.Append(note(ctx, resp.Private, notes)...)
	}
}

// Update keeps the old state if the write is refused, so that the next plan shows the change again.
func (r *objectResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	w, err := r.writer(ctx, attributesOf(req.Plan.Raw), recall[objectNotes](ctx, req.Private), &resp.Diagnostics)
	var notes objectNotes
	if err == nil {
		notes, err = w.write(ctx, func(context.Context) error { return nil })
	}
	if failed := w.fail("update", err); !failed || notes.Unready {
		// What the plan has promised must stand, until the next refresh.
		for name, planned := range attributesOf(req.Plan.Raw) {
			if planned.IsKnown() {
				w.block[name] = planned
			}
		}
		resp.State.Raw = w.block.value(req.Plan.Raw.Type())
		resp.Diagnostics.Append(note(ctx, resp.Private, notes)...)
	}
}

// write fills in the block's computed attributes, if the object is written.
func (w *writer) write(ctx context.Context, before func(context.Context) error) (notes objectNotes, err error) {
	request := apply.Write{Ref: w.Ref, Body: encode(w.Root), Manager: w.manager(), Force: plain(w.block["force_conflicts"]) != false}
	if w.block.text("module") != "" {
		request.CheckedAt = time.Now()
	}
	var (
		stored   []byte
		warnings []string
	)
	err = w.patience.Do(ctx, func() (err error) {
		if err = before(ctx); err == nil {
			stored, warnings, err = w.client.Apply(ctx, request)
		}
		return err
	})
	for _, warning := range warnings {
		w.diags.AddWarning(w.String(), w.redact(warning))
	}
	if err != nil {
		return notes, err
	}
	live, err := parseLive(stored)
	if err != nil {
		return notes, err
	}
	notes = objectNotes{Stored: differences(w.given, live, w.manager()), Manager: w.notes.Manager}
	live.fill(w.block)
	err = w.await(ctx, live)
	notes.Unready = err != nil
	return notes, err
}

// checkPlace refuses to take someone else's object, which a destroy would then delete, and to patch none.
func (w *writer) checkPlace(ctx context.Context) error {
	if w.block.flag("keep_on_destroy") && !w.block.flag("patch_existing") {
		return nil
	}
	data, err := w.client.Get(ctx, w.Ref)
	var found metav1.PartialObjectMetadata
	switch {
	case err != nil:
		return err
	case data == nil && w.block.flag("patch_existing"):
		return apply.Late("the object to patch", "Check what is meant to create it.", errors.New("there is no such object"))
	case data == nil || w.block.flag("patch_existing"):
		return nil
	case json.Unmarshal(data, &found) == nil && slices.ContainsFunc(found.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == w.manager() }):
		return nil
	}
	return fmt.Errorf("the cluster has this object already, and Terraform did not make it. Import it with the ID %q, "+
		"or set patch_existing or keep_on_destroy to leave it to its owner", importID(w.Ref))
}

func (r *objectResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	block := attributesOf(req.State.Raw)
	if block.flag("keep_on_destroy") {
		return
	}
	w, err := r.writer(ctx, block, recall[objectNotes](ctx, req.Private), &resp.Diagnostics)
	if err == nil {
		err = w.patience.Do(ctx, func() error {
			if block.flag("patch_existing") {
				return release(ctx, w.client, w.Ref, w.manager())
			}
			return w.client.Delete(ctx, w.Ref)
		})
	}
	w.fail("delete", err)
}

// release gives up a manager's fields of an object. Those that no other has are removed.
func release(ctx context.Context, client *apply.Client, ref apply.Ref, manager string) error {
	data, err := client.Get(ctx, ref)
	if err != nil || data == nil {
		return err
	}
	live, err := parseLive(data)
	if err != nil {
		return err
	}
	ref.APIVersion = live.Text("apiVersion")
	empty := identityOf(ref)
	// With the UID, this cannot create an object that has just been deleted.
	empty["metadata"].(fields)["uid"] = live.Text("metadata", "uid")
	_, _, err = client.Apply(ctx, apply.Write{Ref: ref, Body: encode(empty), Manager: manager})
	return err
}

func identityOf(ref apply.Ref) fields {
	metadata := fields{"name": ref.Name}
	if ref.Namespace != "" {
		metadata["namespace"] = ref.Namespace
	}
	return fields{"apiVersion": ref.APIVersion, "kind": ref.Kind, "metadata": metadata}
}
