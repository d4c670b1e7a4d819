package tfprovider

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"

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
	// Foreign says that the object was there before the resource.
	Foreign bool `json:"foreign,omitempty"`
}

// writer is one object's turn with the cluster.
type writer struct {
	manifest
	block attributes
	// notes are those of the last write.
	notes objectNotes
	// formerManager, if any, is to give up its fields after the write.
	formerManager string
	client        *apply.Client
	patience      apply.Patience
	diags         *diag.Diagnostics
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
	if err != nil {
		w.diags.AddError(fmt.Sprintf("Cannot %s %s", verb, w.Ref), w.redact(explain(err)))
	}
	return err != nil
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
	if claim := r.claim(w.Ref); err == nil {
		err = w.write(ctx, func(send func() error) (err error) {
			claim.Lock()
			defer claim.Unlock()
			if err = w.checkPlace(ctx); err == nil {
				err = send()
			}
			claim.taken = claim.taken || err == nil && !block.flag("patch_existing")
			return err
		})
	}
	if w.notes.Unready && !w.notes.Foreign {
		// If the mark cannot be set, the next apply asks for an import.
		_, _, _ = w.client.Apply(context.WithoutCancel(ctx), apply.Write{Ref: w.Ref, Body: w.body(), Manager: unsavedManager})
		err = fmt.Errorf("%w\nThe object is in the cluster, and the next apply takes it up", err)
	}
	if !w.fail("create", err) {
		resp.State.Raw = w.block.value(req.Plan.Raw.Type())
		resp.Diagnostics.Append(note(ctx, resp.Private, w.notes)...)
	}
}

// Update keeps the old state if the write is refused, so that the next plan shows the change again.
func (r *objectResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	notes := recall[objectNotes](ctx, req.Private)
	notes.Unready = false
	w, err := r.writer(ctx, attributesOf(req.Plan.Raw), notes, &resp.Diagnostics)
	saved := writer{manifest: manifestOf(attributesOf(req.State.Raw)), block: attributesOf(req.State.Raw), notes: notes}
	// After an import the state has no manager of its own.
	if saved.manager() != w.manager() && saved.block.text("field_manager") != "" {
		w.formerManager = saved.manager()
	}
	if ignored := w.untouchedIgnored(saved.manifest); err == nil {
		err = w.write(ctx, func(send func() error) error {
			if err := w.takeLiveValues(ctx, ignored); err != nil {
				return err
			}
			return send()
		})
	}
	if failed := w.fail("update", err); !failed || w.notes.Unready {
		// What the plan has promised must stand, until the next refresh.
		for name, planned := range attributesOf(req.Plan.Raw) {
			if planned.IsKnown() {
				w.block[name] = planned
			}
		}
		resp.State.Raw = w.block.value(req.Plan.Raw.Type())
		resp.Diagnostics.Append(note(ctx, resp.Private, w.notes)...)
	}
}

// untouchedIgnored returns the paths of the ignored fields that the configuration has left as they were.
func (w *writer) untouchedIgnored(saved manifest) (paths [][]string) {
	for _, dotted := range w.block.texts("ignore_fields") {
		path := strings.Split(dotted, ".")
		if wanted, _ := at(w.Root, path); wanted != nil {
			if before, _ := at(saved.Root, path); reflect.DeepEqual(wanted, before) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// takeLiveValues keeps an update from undoing, unseen, what others have done to the ignored fields.
func (w *writer) takeLiveValues(ctx context.Context, paths [][]string) error {
	if len(paths) == 0 {
		return nil
	}
	live, err := get(ctx, w.client, w.Ref)
	if live == nil {
		return err
	}
	for _, path := range paths {
		if theirs, _ := at(live.asWritten(), path); theirs != nil {
			_, set := at(w.Root, path)
			set(theirs)
		}
	}
	return nil
}

// at returns the value at a path of keys and positions, or nil, and a function that replaces it.
func at(value any, path []string) (found any, set func(any)) {
	for _, step := range path {
		entries, _ := value.(fields)
		items, _ := value.([]any)
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(items) {
			value, set = items[i], func(other any) { items[i] = other }
		} else {
			value, set = entries[step], func(other any) { entries[step] = other }
		}
	}
	return value, set
}

// write fills in the block's computed attributes and the notes, if the object is written. attempt is to call send.
func (w *writer) write(ctx context.Context, attempt func(send func() error) error) error {
	request := apply.Write{Ref: w.Ref, Manager: w.manager(), Force: plain(w.block["force_conflicts"]) != false}
	if w.block.text("module") != "" {
		request.CheckedAt = time.Now()
	}
	var (
		stored   []byte
		warnings []string
	)
	err := w.patience.Do(ctx, func() error {
		return attempt(func() (err error) {
			request.Body, request.Force = w.body(), request.Force || w.formerManager != ""
			if stored, warnings, err = w.client.Apply(ctx, request); err == nil && w.formerManager != "" {
				err = release(ctx, w.client, w.Ref, w.formerManager)
			}
			return err
		})
	})
	for _, warning := range warnings {
		w.diags.AddWarning(w.String(), w.redact(warning))
	}
	if err != nil {
		return err
	}
	live, err := parseLive(stored)
	if err != nil {
		return err
	}
	w.notes.Stored = differences(w.given, live, w.manager())
	live.fill(w.block)
	err = w.await(ctx, live)
	w.notes.Unready = err != nil
	return err
}

func (r *objectResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	block := attributesOf(req.State.Raw)
	if block.flag("keep_on_destroy") {
		return
	}
	w, err := r.writer(ctx, block, recall[objectNotes](ctx, req.Private), &resp.Diagnostics)
	if claim := r.claim(w.Ref); err == nil {
		err = w.patience.Do(ctx, func() error {
			claim.Lock()
			defer claim.Unlock()
			if block.flag("patch_existing") {
				return release(ctx, w.client, w.Ref, w.manager())
			} else if claim.taken {
				return nil
			}
			return w.client.Delete(ctx, w.Ref, block.text("uid"))
		})
	}
	w.fail("delete", err)
}
