// Package ballast makes the collector run seldom on small inputs. A higher GOGC would multiply the memory that large
// ones need. It imports nothing, so that it takes effect before the other packages start up and allocate.
package ballast

// Bytes are never touched, so they take no memory.
var Bytes = make([]byte, 96<<20)
