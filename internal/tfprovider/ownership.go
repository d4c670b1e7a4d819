package tfprovider

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/crd2sdk/crd2sdk/internal/apply"
)

// claim is held while an object is created or deleted. A module with a new name does both to one object, side by side.
type claim struct {
	sync.Mutex
	// taken says that a resource has made the object its own in this run.
	taken bool
}

func (p *provider) claim(ref apply.Ref) *claim {
	c, _ := p.claims.LoadOrStore(ref.Identity(), new(claim))
	return c.(*claim)
}

// unsavedManager marks an object that was written but is in no state, because the wait for it failed.
const unsavedManager = "terraform-unsaved"

// checkPlace refuses to take someone else's object, which a destroy would then delete, and to patch none.
func (w *writer) checkPlace(ctx context.Context) error {
	live, err := get(ctx, w.client, w.Ref)
	isPatch := w.block.flag("patch_existing")
	switch {
	case err != nil:
		return err
	case live == nil && isPatch:
		return apply.Late("the object to patch", "Check what is meant to create it.", errors.New("there is no such object"))
	case live == nil:
		return nil
	case live.Text("metadata", "deletionTimestamp") != "":
		return apply.Late("an earlier object of its name to go", "Check which finalizers that still has.", errors.New("it is being deleted"))
	case !isPatch && live.ownedBy(unsavedManager) != nil:
		w.formerManager = unsavedManager
		return nil
	// A run that is killed leaves just what it was to write, and may not have saved that.
	case !isPatch && live.ownedBy(w.manager()) != nil && len(differences(w.given, live, w.manager())) == 0:
		return nil
	case isPatch || w.block.flag("keep_on_destroy"):
		w.notes.Foreign = true
		return nil
	}
	return fmt.Errorf("the cluster has this object already, and the state does not. Import it with the ID %q, "+
		"or set patch_existing or keep_on_destroy to leave it to its owner", importID(w.Ref))
}

// release gives up a manager's fields of an object. Those that no other has are removed.
func release(ctx context.Context, client *apply.Client, ref apply.Ref, manager string) error {
	live, err := get(ctx, client, ref)
	if err != nil || live == nil || live.ownedBy(manager) == nil {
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
