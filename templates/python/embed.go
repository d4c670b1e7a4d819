// Package python holds what every Python SDK ships: a thin client of the Pulumi plugin. The stub files stand for
// modules that the generator writes.
package python

import "embed"

// Root is the folder of [Files] that stands for an SDK's package.
const Root = "sdk"

// Files are the sources.
//
//go:embed sdk/*.py sdk/_runtime/*.py
var Files embed.FS
