// Package nodejs holds the TypeScript that every npm package ships: the counterpart of the Go packages beside it.
// The declaration files stand for modules that the generator writes.
package nodejs

import "embed"

// Files are the sources, at the paths that they have in an SDK.
//
//go:embed readiness.ts internal
var Files embed.FS
