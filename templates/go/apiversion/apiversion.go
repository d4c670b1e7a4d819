// Package apiversion says which versions of its kind a resource may have had.
package apiversion

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
)

// Former returns the versions that a stack may hold a resource of version own in. others are those that its CRD has.
func Former(own string, others []string) []string {
	versions := slices.Concat(others, predecessors(own))
	slices.Sort(versions)
	return slices.DeleteFunc(slices.Compact(versions), func(version string) bool { return version == own })
}

var conventionalVersion = regexp.MustCompile(`^v(\d)(?:(alpha|beta)(\d))?$`)

// predecessors returns the versions that by convention come before one. The stack may still have one that the CRD has dropped.
func predecessors(version string) (earlier []string) {
	match := conventionalVersion.FindStringSubmatch(version)
	if match == nil {
		return nil
	}
	major, _ := strconv.Atoi(match[1])
	minor, _ := strconv.Atoi(match[3])
	var ladder []string
	for m := max(major-1, min(major, 1)); m <= major; m++ {
		for _, stage := range []string{"alpha", "beta"} {
			for n := range max(3, minor) {
				ladder = append(ladder, fmt.Sprintf("v%d%s%d", m, stage, n+1))
			}
		}
		ladder = append(ladder, fmt.Sprintf("v%d", m))
	}
	return ladder[:max(0, slices.Index(ladder, version))]
}
