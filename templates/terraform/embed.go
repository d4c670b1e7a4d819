// Package terraform holds the HCL and the Markdown that are the same in the modules of every SDK.
package terraform

import "embed"

// Files are in a folder for each kind of module.
//
//go:embed */*
var Files embed.FS
