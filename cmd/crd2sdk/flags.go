package main

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/internal/helmrepo"
	"github.com/crd2sdk/crd2sdk/internal/urltext"
)

// configFlags are the flags that say what to generate, for every command that takes a configuration.
type configFlags struct {
	file     string
	settings config.Config
	// set holds the flags that fill settings.
	set *pflag.FlagSet
}

func (f *configFlags) register(cmd *cobra.Command) {
	c := &f.settings
	f.set = pflag.NewFlagSet("", pflag.ContinueOnError)
	f.set.SortFlags, cmd.Flags().SortFlags = false, false
	f.set.StringVar(&c.Name, "name", "", "the SDK's `name`: cert-manager gives package certmanager and component CertManager")

	f.set.StringVar(&c.Chart.Ref, "chart", "", "the Helm `chart`: a folder, a .tgz file, an oci:// or https:// address, or a name in --repo")
	f.set.StringVar(&c.Chart.Repo, "repo", "", "the chart repository's `URL`; beside a chart on disk, only where the SDK installs from")
	f.set.StringVar(&c.Chart.Version, "chart-version", "", "the chart's `version`, or a range (default: the newest stable one)")
	f.set.StringVar(&c.Chart.Constraint, "constraint", "", "the `range` of chart versions that bump may take, such as ~1.21")
	f.set.StringVar(&c.Chart.Module, "chart-module", "", "a Go `module`, required by a go.mod of this repository, that holds the --chart folder")
	f.set.StringArrayVarP(&c.Chart.Values, "values", "f", nil, "a values `file` for the rendering that finds the chart's CRDs (repeatable)")
	f.set.StringArrayVar(&c.Chart.Set, "set", nil, "a `key=value` for that rendering, as in Helm (repeatable)")

	f.set.StringArrayVar(&c.CRDs, "crds", nil, "a `source` of CRDs: a file, a folder, a URL, a chart, - for standard input, or cluster:[CONTEXT] (repeatable)")
	f.set.StringSliceVar(&c.Select.Groups, "group", nil, "keep only API groups that match a `pattern`, such as '*.example.com' (repeatable)")
	f.set.StringSliceVar(&c.Select.Kinds, "kind", nil, "keep only kinds that match a `pattern` (repeatable)")
	f.set.StringSliceVar(&c.Select.Versions, "api-version", nil, "keep only API versions that match a `pattern`, such as v1 (repeatable)")

	for _, flag := range gen.OutputFlags(c) {
		f.set.StringVar(flag.Value, flag.Name, "", flag.Usage)
		if flag.IsFolder {
			_ = cobra.MarkFlagDirname(f.set, flag.Name) // Fails only for a flag that does not exist.
		}
	}
	f.set.StringVar(&c.Version, "sdk-version", "", "the SDK's own `version` (default "+config.DefaultVersion+")")

	registerConfigFile(cmd, &f.file)
	cmd.Flags().AddFlagSet(f.set)
}

func registerConfigFile(cmd *cobra.Command, file *string) {
	cmd.Flags().StringVar(file, "config", config.FileName, "the configuration `file`")
	_ = cmd.MarkFlagFilename("config", "yaml", "yml")
}

// given returns the first flag on the command line that sets part of a configuration, or "".
func (f *configFlags) given() (name string) {
	f.set.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && name == "" {
			name = "--" + flag.Name
		}
	})
	return name
}

// config returns the configuration that the flags spell out or, if they set none of it, the file's.
func (f *configFlags) config(cmd *cobra.Command) (*config.Config, error) {
	switch given := f.given(); {
	case given == "":
		return config.Load(f.file)
	case cmd.Flags().Changed("config"):
		return nil, fmt.Errorf("%s cannot be combined with --config; set it in %s", given, f.file)
	}
	return f.spelled(), nil
}

// spelled returns the configuration that the flags spell out.
func (f *configFlags) spelled() *config.Config {
	c := f.settings
	if c.Chart.Repo == "" && c.Chart.Module == "" {
		if repo, name, found := helmrepo.ExpandAlias(c.Chart.Ref); found {
			c.Chart.Repo, c.Chart.Ref = repo, name
		}
	}
	return &c
}

// noArguments refuses arguments. The commonest come from a shell pattern after --crds.
func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	advice := "see " + cmd.CommandPath() + " --help"
	if cmd.Flags().Changed("crds") {
		advice = "give --crds a folder, or repeat it for each file"
	}
	return fmt.Errorf("unexpected argument %q; %s", urltext.Public(args[0]), advice)
}
