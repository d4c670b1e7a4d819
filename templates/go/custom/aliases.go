package custom

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// versionAliases tells Pulumi that the resource is the same in every version of its kind. A move to another version
// would otherwise create the object, which exists, and then delete it under its old type.
func versionAliases(apiVersion, kind string, versions []string, opts []pulumi.ResourceOption) pulumi.ResourceOption {
	group, own, _ := strings.Cut(apiVersion, "/")
	versions = slices.Concat(versions, predecessors(own))
	slices.Sort(versions)

	// The program may rename the resource in the same update.
	former := []pulumi.Alias{{}}
	if options, err := pulumi.NewResourceOptions(opts...); err == nil {
		former = append(former, slices.DeleteFunc(slices.Clone(options.Aliases), func(a pulumi.Alias) bool { return a.URN != nil || a.Type != nil })...)
	}
	var aliases []pulumi.Alias
	for _, version := range slices.Compact(versions) {
		for _, alias := range former {
			alias.Type = pulumi.String(token(group+"/"+version, kind))
			aliases = append(aliases, alias)
		}
	}
	return pulumi.Aliases(aliases)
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
