// Package nodejs holds what every npm package ships: a thin client of the Pulumi plugin. Its source is in src, where
// the declaration files stand for modules that the generator writes. `make templates` compiles it into built, so that
// an SDK needs no build of its own.
package nodejs

import "embed"

// Root is the folder of [Files] that stands for an SDK's own.
const Root = "built"

// Files are the compiled sources.
//
//go:embed built
var Files embed.FS
