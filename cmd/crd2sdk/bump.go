package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/crd2sdk/crd2sdk/gen"
)

func newBumpCommand() *cobra.Command {
	var file, to, format string
	cmd := &cobra.Command{
		Use:   "bump",
		Short: "Move an SDK to a newer version of its chart",
		Long: `Bump finds the newest stable version of the chart that crd2sdk.yaml names, within chart.constraint, and regenerates
the SDK from it. It steps the SDK's own version as the differences call for, and updates the configuration, the
lock and CHANGELOG.md. If any step fails, no file has changed.

It exits with 0 whether or not there is a new version, and whether or not that breaks the SDK.`,
		Example: `  crd2sdk bump
  crd2sdk bump --to 1.22.0 --format markdown > pull-request.md`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if format != "text" && format != "markdown" {
				return fmt.Errorf("--format is %q, and must be text or markdown", format)
			}
			options, done := runOptions(cmd)
			bumped, err := gen.Bump(cmd.Context(), file, to, options)
			done()
			if err != nil {
				return err
			}
			out := cmd.OutOrStdout()
			if bumped.Result == nil {
				fmt.Fprintf(out, "nothing new: the chart is up to date at %s\n", bumped.From)
				return nil
			}
			printWarnings(cmd, bumped.Result.Warnings)
			if format == "markdown" {
				_, err = out.Write(bumped.Entry)
				return err
			}
			sdk := bumped.Result.Package
			_, err = fmt.Fprintf(out, "%s%s: chart %s -> %s; the SDK is now version %s\n", bumped.Report.Text(), sdk.Name, bumped.From, bumped.To, sdk.Version)
			return err
		},
	}
	registerConfigFile(cmd, &file)
	cmd.Flags().StringVar(&to, "to", "", "the chart `version` to move to, or a range (default: the newest stable one)")
	cmd.Flags().StringVar(&format, "format", "text", "print the differences as text, or as markdown (the changelog's entry)")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions([]string{"text", "markdown"}, cobra.ShellCompDirectiveNoFileComp))
	registerTimeout(cmd)
	return cmd
}
