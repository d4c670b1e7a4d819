package custom

import (
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/templates/go/apiversion"
)

// versionAliases tells Pulumi that the resource is the same in every version of its kind. A move to another version
// would otherwise create the object, which exists, and then delete it under its old type.
func versionAliases(apiVersion, kind string, versions []string, opts []pulumi.ResourceOption) pulumi.ResourceOption {
	group, own, _ := strings.Cut(apiVersion, "/")

	// The program may rename the resource in the same update.
	former := []pulumi.Alias{{}}
	if options, err := pulumi.NewResourceOptions(opts...); err == nil {
		former = append(former, slices.DeleteFunc(slices.Clone(options.Aliases), func(a pulumi.Alias) bool { return a.URN != nil || a.Type != nil })...)
	}
	var aliases []pulumi.Alias
	for _, version := range apiversion.Former(own, versions) {
		for _, alias := range former {
			alias.Type = pulumi.String(token(group+"/"+version, kind))
			aliases = append(aliases, alias)
		}
	}
	return pulumi.Aliases(aliases)
}
