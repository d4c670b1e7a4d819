package tfprovider

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/crd2sdk/crd2sdk/internal/apply"
)

// Read gives the manifest in the state the cluster's values, for the fields that it sets.
func (r *objectResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	if r.isMisplaced(ctx, req.Private, resp.Private, &resp.Diagnostics) || r.isUnknown {
		return
	}
	w, err := r.writer(ctx, attributesOf(req.State.Raw), recall[objectNotes](ctx, req.Private), &resp.Diagnostics)
	var live *liveObject
	if w.patience.Deadline = 0; err == nil {
		err = w.patience.Do(ctx, func() (err error) { live, err = get(ctx, w.client, w.Ref); return err })
	}
	// The plan must go on, since it may be the one that repairs the operator.
	if _, isLate := errors.AsType[apply.GaveUp](err); isLate && w.block.text("uid") != "" {
		resp.Diagnostics.AddWarning(w.String()+" is not refreshed", w.redact(err.Error()))
		return
	}
	if w.fail("read", err) {
		return
	}
	// Someone may have deleted the object, and made one of their own.
	if uid := w.block.text("uid"); live == nil || uid != "" && uid != live.Text("metadata", "uid") && live.ownedBy(w.manager()) == nil {
		resp.State.RemoveResource(ctx)
		return
	}
	// In another version, the fields may have other names.
	if live.Text("apiVersion") == w.APIVersion {
		stored := w.notes.Stored
		c := comparison{ignored: w.block.texts("ignore_fields"), texts: w.Root, isSecret: isSecret(w.Ref), isExpected: func(path string, found any) bool {
			return stored[path] != "" && stored[path] == digest(found)
		}}
		if now, differs := c.project(w.given, live.asWritten(), live.ownedBy(w.manager()), ""); differs {
			w.block["manifest"] = now
		}
	}
	live.fill(w.block)
	resp.State.Raw = w.block.value(req.State.Raw.Type())
}

// differences notes where the server has stored something else than it was sent, as a mutating webhook makes it. That is no drift.
func differences(given tftypes.Value, live *liveObject, manager string) map[string]string {
	stored := map[string]string{}
	c := comparison{isExpected: func(path string, found any) bool { stored[path] = digest(found); return true }}
	c.project(given, live.asWritten(), live.ownedBy(manager), "")
	return stored
}

func digest(value any) string { return fmt.Sprintf("%.12x", sha256.Sum256(encode(value))) }

// ownedBy returns the server's account of the fields that a manager has applied.
func (live *liveObject) ownedBy(manager string) fields {
	metadata, _ := live.fields()["metadata"].(fields)
	entries, _ := metadata["managedFields"].([]any)
	for _, entry := range entries {
		if entry, _ := entry.(fields); entry["manager"] == manager && entry["operation"] == "Apply" {
			owned, _ := entry["fieldsV1"].(fields)
			return owned
		}
	}
	return nil
}

type comparison struct {
	ignored []string
	// isExpected is asked about each difference.
	isExpected func(path string, found any) bool
	// texts is the manifest. Terraform hides a sensitive value only at its own path, so none of it may show up elsewhere.
	texts any
	// isSecret says that no text of the cluster's may show.
	isSecret bool
}

// What a plan shows in place of a value of the cluster's.
const (
	somethingElse = "(set in the cluster)"
	moved         = "(the value of another field)"
)

// project returns want as the cluster has it now, and whether that differs.
func (c comparison) project(want tftypes.Value, found any, owned fields, path string) (now tftypes.Value, differs bool) {
	if want.IsNull() || slices.Contains(c.ignored, path) {
		return want, false
	}
	below := func(step string) string { return strings.TrimPrefix(path+"."+step, ".") }
	switch want.Type().(type) {
	case tftypes.Object, tftypes.Map:
		if live, isObject := found.(fields); isObject {
			entries := attributesOf(want)
			for key, entry := range entries {
				inner, _ := owned["f:"+key].(fields)
				if entry, changed := c.project(entry, live[key], inner, below(key)); changed {
					entries[key], differs = entry, true
				}
			}
			if !differs {
				return want, false
			}
			return entries.like(want), true
		}
	case tftypes.Tuple, tftypes.List, tftypes.Set:
		if live, isList := found.([]any); isList {
			items := slices.Clone(itemsOf(want))
			if len(items) != len(live) && (len(owned) > 0 && holdsAll(live, items) || c.isExpected(path, found)) {
				return want, false
			}
			differs, items = len(items) != len(live), items[:min(len(items), len(live))]
			for i, item := range items {
				if item, changed := c.project(item, live[i], nil, below(strconv.Itoa(i))); changed {
					items[i], differs = item, true
				}
			}
			if !differs {
				return want, false
			}
			for _, added := range live[len(items):] {
				items = append(items, dynamic(c.shown(added)))
			}
			return tuple(items), true
		}
	default:
		if reflect.DeepEqual(sent(plain(want)), found) {
			return want, false
		}
	}
	if c.isExpected(path, found) {
		return want, false
	}
	return dynamic(c.shown(found)), true
}

// like keeps a map a map. Terraform names its entries otherwise than an object's, and would no longer hide the sensitive ones.
func (a attributes) like(want tftypes.Value) tftypes.Value {
	typ, isMap := want.Type().(tftypes.Map)
	if !isMap {
		return a.object()
	}
	for key, entry := range a {
		if !entry.Type().Equal(typ.ElementType) {
			a[key] = tftypes.NewValue(typ.ElementType, nil)
		}
	}
	return a.value(typ)
}

// holdsAll serves a list such as the finalizers, of which each manager owns its own items.
func holdsAll(live []any, items []tftypes.Value) bool {
	strict := comparison{isExpected: func(string, any) bool { return false }}
	return !slices.ContainsFunc(items, func(item tftypes.Value) bool {
		return !slices.ContainsFunc(live, func(found any) bool { _, differs := strict.project(item, found, nil, "item"); return !differs })
	})
}

func (c comparison) shown(found any) any {
	switch value := found.(type) {
	case fields, []any:
		return somethingElse
	case string:
		if c.isSecret {
			return somethingElse
		}
		const shortest = 4
		mapLeaves(c.texts, func(leaf any) any {
			if text, _ := leaf.(string); len(text) >= shortest && strings.Contains(value, text) {
				found = moved
			}
			return nil
		})
	}
	return found
}
