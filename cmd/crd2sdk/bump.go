package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/compat"
	"github.com/crd2sdk/crd2sdk/gen/config"
)

func newBumpCommand() *cobra.Command {
	var (
		flags        fileFlags
		choices      gen.BumpChoices
		step, format string
	)
	cmd := &cobra.Command{
		Use:   "bump",
		Short: "Make the next release of an SDK",
		Long: `Bump moves each SDK of crd2sdk.yaml to the newest stable version of its chart or CRDs, and compares it with its last
release. That includes what you have changed since: a version, a selection, a local CRD. It steps the SDK's own
version as the differences call for, and updates the outputs, the changelog, the configuration and the lock.

If a step fails, no file of that SDK has changed. After a kill, run it again. It exits with 0 whether or not there is
a new version, and whether or not that breaks the SDK.`,
		Example: `  crd2sdk bump --dry-run
  crd2sdk bump --sdk widgets --to 1.22.0 --step minor --format markdown > pull-request.md`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if format != "text" && format != "markdown" {
				return fmt.Errorf("--format is %q, and must be text or markdown", format)
			}
			if cmd.Flags().Changed("step") {
				chosen, err := compat.ParseStep(step)
				if choices.Step = &chosen; err != nil {
					return err
				}
			}
			configs, err := flags.load()
			if err != nil {
				return err
			} else if choices.To != "" && len(configs) > 1 {
				return fmt.Errorf("--to: %w", errSeveral(configs))
			}
			return forEach(cmd, configs, func(cfg *config.Config, options gen.Options) (*gen.Bumped, error) {
				return gen.BumpSDK(cmd.Context(), cfg, choices, options)
			}, func(cfg *config.Config, bumped *gen.Bumped) error {
				if len(configs) > 1 {
					fmt.Fprintf(cmd.OutOrStdout(), "# %s\n\n", cfg.Name)
					defer fmt.Fprintln(cmd.OutOrStdout())
				}
				return printBump(cmd, cfg, bumped, format, choices.DryRun)
			})
		},
	}
	cmd.Flags().SortFlags = false
	flags.register(cmd)
	cmd.Flags().StringVar(&choices.To, "to", "", "the `version` of the chart or CRDs to move to, or a range (default: the newest stable one)")
	cmd.Flags().StringVar(&step, "step", "", "the SDK's version `step`, in place of the advised one: major, minor, patch or none")
	cmd.Flags().BoolVar(&choices.DryRun, "dry-run", false, "print the report, and write nothing")
	cmd.Flags().StringVar(&format, "format", "text", "print the differences as text, or as markdown for a pull request")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions([]string{"text", "markdown"}, cobra.ShellCompDirectiveNoFileComp))
	_ = cmd.RegisterFlagCompletionFunc("step", cobra.FixedCompletions([]string{"major", "minor", "patch", "none"}, cobra.ShellCompDirectiveNoFileComp))
	registerTimeout(cmd)
	return cmd
}

func printBump(cmd *cobra.Command, cfg *config.Config, bumped *gen.Bumped, format string, dryRun bool) (err error) {
	out, upstream := cmd.OutOrStdout(), "upstream"
	if cfg.Chart.Ref != "" {
		upstream = "chart"
	}
	switch {
	case bumped.Result == nil && bumped.From != "" && cfg.Chart.Ref != "":
		_, err = fmt.Fprintf(out, "nothing new: the chart is up to date at %s\n", bumped.From)
		return err
	case bumped.Result == nil:
		_, err = fmt.Fprintf(out, "nothing new: the SDK is up to date at %s\n", cfg.SDKVersion())
		return err
	}
	if printWarnings(cmd, bumped.Result.Warnings); format == "markdown" {
		_, err = out.Write(bumped.Markdown())
		return err
	}
	outcome := "the SDK is now version " + bumped.Result.Package.Version
	if dryRun {
		outcome = "the SDK would be version " + bumped.Result.Package.Version + "; nothing was written"
	}
	if bumped.Moved() {
		outcome = fmt.Sprintf("%s %s -> %s; %s", upstream, bumped.From, bumped.To, outcome)
	}
	_, err = fmt.Fprintf(out, "%s%s: %s\n", bumped.Text(), cfg.Name, outcome)
	return err
}
