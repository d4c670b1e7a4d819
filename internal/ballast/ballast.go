// Package ballast makes the collector run seldom on small inputs, in a command that imports it. The ballast is never
// touched, so it takes no memory; a higher GOGC would multiply the memory that large inputs need.
//
// It imports nothing, so Go initialises it before Helm's and Pulumi's packages, whose start-up is most of a small run.
package ballast

// Bytes is exported only so that the linker keeps it.
var Bytes []byte

func init() { Bytes = make([]byte, 96<<20) }
