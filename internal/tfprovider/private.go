package tfprovider

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/diag"
)

// private is the part of a resource's state that no plan shows.
type private interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

const notesKey = "notes"

// recall returns the zero value for a resource that has noted nothing, which is always the more careful case.
func recall[Notes any](ctx context.Context, from private) (notes Notes) {
	data, _ := from.GetKey(ctx, notesKey)
	_ = json.Unmarshal(data, &notes)
	return notes
}

func note[Notes any](ctx context.Context, into private, notes Notes) diag.Diagnostics {
	return into.SetKey(ctx, notesKey, encode(notes))
}
