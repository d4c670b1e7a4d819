// Package inputflags holds the flags that say what an SDK is made from. The command and the Pulumi plugin both take them.
package inputflags

import (
	"github.com/spf13/pflag"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/internal/helmrepo"
)

// Register adds the flags to set, bound to c.
func Register(set *pflag.FlagSet, c *config.Config) {
	set.StringVar(&c.Name, "name", "", "the SDK's `name`: cert-manager gives package certmanager and component CertManager")

	set.StringVar(&c.Chart.Ref, "chart", "", "the Helm `chart`: a folder, a .tgz file, an oci:// or https:// address, or a name in --repo")
	set.StringVar(&c.Chart.Repo, "repo", "", "the chart repository's `URL`; beside a chart on disk, only where the SDK installs from")
	set.StringVar(&c.Chart.Version, "chart-version", "", "the chart's `version`, or a range (default: the newest stable one)")
	set.StringVar(&c.Chart.Constraint, "constraint", "", "the `range` of chart versions that bump may take, such as ~1.21")
	set.StringVar(&c.Chart.Module, "chart-module", "", "a Go `module`, required by a go.mod of this repository, that holds the --chart folder")
	set.StringArrayVarP(&c.Chart.Values, "values", "f", nil, "a values `file` for the rendering that finds the chart's CRDs (repeatable)")
	set.StringArrayVar(&c.Chart.Set, "set", nil, "a `key=value` for that rendering, as in Helm (repeatable)")

	set.StringArrayVar(&c.CRDs, "crds", nil, "a `source` of CRDs: a file, a folder, a URL, a chart, - for standard input, or cluster:[CONTEXT] (repeatable)")
	set.StringVar(&c.Upstream.Version, "upstream-version", "", "with no chart, the `version` that {version} stands for in a URL of --crds")
	RegisterSelect(set, &c.Select)

	set.StringVar(&c.Version, "sdk-version", "", "the SDK's own `version` (default "+config.DefaultVersion+")")
}

// RegisterSelect adds only the flags that keep part of the CRDs.
func RegisterSelect(set *pflag.FlagSet, selection *config.Select) {
	set.StringSliceVar(&selection.Groups, "group", nil, "keep only API groups that match a `pattern`, such as '*.example.com' (repeatable)")
	set.StringSliceVar(&selection.Kinds, "kind", nil, "keep only kinds that match a `pattern` (repeatable)")
	set.StringSliceVar(&selection.Versions, "api-version", nil, "keep only API versions that match a `pattern`, such as v1 (repeatable)")
}

// Spelled returns the configuration that flags have set in c, where a chart may be named by a repository that Helm knows.
func Spelled(c config.Config) *config.Config {
	if c.Chart.Repo == "" && c.Chart.Module == "" {
		if repo, name, found := helmrepo.ExpandAlias(c.Chart.Ref); found {
			c.Chart.Repo, c.Chart.Ref = repo, name
		}
	}
	return &c
}
