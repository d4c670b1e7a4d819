package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/compat"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/internal/inputflags"
)

func newDiffCommand() *cobra.Command {
	var (
		format, oldVersion, newVersion string
		outputs                        []string
		shared                         config.Config
	)
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Report what a new chart or new CRDs would change in an SDK",
		Long: `Diff compares two charts, or two sets of CRDs, as a user of their SDK would feel the change. It prints one line for
each finding and advises the SDK's next semantic version step. It exits with 1 if any change is breaking.

OLD and NEW are each a chart (a folder, a .tgz file, an oci:// address, or a name in --repo) or CRDs (a file,
a folder, a URL, - for standard input, or cluster:[CONTEXT]).`,
		Example: `  crd2sdk diff old/crds new/crds
  crd2sdk diff widgets-1.0.0.tgz ./chart --format markdown
  crd2sdk diff cluster: ./chart --group widgets.example.com
  crd2sdk diff widgets widgets --repo https://charts.example.com --old-version 1.0.0`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 2 {
				return fmt.Errorf("diff takes two arguments, OLD and NEW; see %s --help", cmd.CommandPath())
			}
			if args[0] == config.Stdin && args[1] == config.Stdin {
				return errors.New("only one of OLD and NEW can be standard input")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			printer, err := compat.Printer(format)
			if err != nil {
				return err
			}
			options, done := runOptions(cmd)
			report, warnings, err := gen.Diff(cmd.Context(), sideOf(shared, args[0], oldVersion), sideOf(shared, args[1], newVersion), outputs, options)
			done()
			if printWarnings(cmd, warnings); err != nil {
				return err
			}
			if _, err := cmd.OutOrStdout().Write(printer(report)); err != nil || !report.Breaking() {
				return err
			}
			return errFinding
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&format, "format", "text", "the report's `format`: text, json or markdown")
	flags.StringVar(&shared.Name, "name", "chart", "the SDK's `name`, with which the Go types of chart values start")
	flags.StringVar(&shared.Chart.Repo, "repo", "", "the `URL` of the repository that holds both charts")
	flags.StringVar(&oldVersion, "old-version", "", "the old chart's `version` in a repository or registry")
	flags.StringVar(&newVersion, "new-version", "", "the new chart's `version` (default: the newest stable one)")
	flags.StringArrayVarP(&shared.Chart.Values, "values", "f", nil, "a values `file` for the rendering that finds each chart's CRDs (repeatable)")
	flags.StringArrayVar(&shared.Chart.Set, "set", nil, "a `key=value` for that rendering, as in Helm (repeatable)")
	inputflags.RegisterSelect(flags, &shared.Select)
	flags.StringSliceVar(&outputs, "outputs", nil, "count only what users of these `outputs` feel (default go,nodejs,python,terraform)")
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(compat.Formats, cobra.ShellCompDirectiveNoFileComp))
	registerTimeout(cmd)
	return cmd
}

func sideOf(cfg config.Config, input, version string) *config.Config {
	cfg.Chart.Version = version
	cfg.SetInput(input)
	return &cfg
}
