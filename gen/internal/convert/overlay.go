package convert

import (
	"slices"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// withOverlay returns an object's arguments for a language whose typed fields take no null. Each forced null moves to
// an entry with no Field, which the SDK merges over the typed ones. A list cannot be merged, so it moves whole.
func withOverlay(args *Value) *Value {
	typed, overlay := splitForced(args)
	typed.Entries = append(typed.Entries, overlay...)
	return typed
}

func splitForced(v *Value) (typed *Value, overlay []Entry) {
	typed = &Value{Type: v.Type}
	for _, entry := range v.Entries {
		switch {
		case !entry.Value.hasForced():
			typed.Entries = append(typed.Entries, entry)
		case len(entry.Value.Entries) == 0:
			overlay = append(overlay, Entry{Key: entry.Key, Value: entry.Value.untyped()})
		default:
			inner, moved := splitForced(entry.Value)
			typed.Entries = append(typed.Entries, Entry{Key: entry.Key, Field: entry.Field, Value: inner})
			overlay = append(overlay, Entry{Key: entry.Key, Value: &Value{Type: model.FreeForm(diag.Pos{}), Entries: moved}})
		}
	}
	return typed, overlay
}

func (v *Value) hasForced() bool {
	return v.Forced || slices.ContainsFunc(v.children(), (*Value).hasForced)
}

// untyped returns v with plain lists and maps on the way to each forced null.
func (v *Value) untyped() *Value {
	if v.Forced || !v.hasForced() {
		return v
	}
	plain := &Value{Type: model.FreeForm(diag.Pos{})}
	for _, item := range v.Items {
		plain.Type.Kind, plain.Items = model.List, append(plain.Items, item.untyped())
	}
	for _, entry := range v.Entries {
		plain.Entries = append(plain.Entries, Entry{Key: entry.Key, Value: entry.Value.untyped()})
	}
	return plain
}
