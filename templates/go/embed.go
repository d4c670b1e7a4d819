// Package gotemplates holds the runtime that ships inside every Go SDK. Its packages are real Go, built and tested
// here. Package readiness is public in an SDK; the others become internal.
package gotemplates

import "embed"

// ImportPath is this folder's. Imports below it are rewritten to the SDK's copies.
const ImportPath = "github.com/crd2sdk/crd2sdk/templates/go"

// Files are the sources and their tests, by their path below this folder.
//
//go:embed */*.go */*.json
var Files embed.FS
