// Package version says which release of crd2sdk is running.
package version

import (
	"runtime/debug"
	"slices"
)

const modulePath = "github.com/crd2sdk/crd2sdk"

// release is set by the linker in release builds.
var release string

// String returns the version, such as "v1.2.3", or "(devel)" for a build that has none.
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range slices.Concat([]*debug.Module{&info.Main}, info.Deps) {
			if module.Path == modulePath && module.Replace == nil && module.Version != "" {
				return module.Version
			}
		}
	}
	return "(devel)"
}
