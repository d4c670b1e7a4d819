package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
)

func newCheckCommand() *cobra.Command {
	var flags configFlags
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Report generated files that are out of date, and changes that need a bump",
		Long: `Check generates in memory and compares the result with the disk. It lists each changed, missing and leftover
file, and exits with 1 if there is any. It takes the flags of generate, and writes nothing.

It also exits with 1 if the SDK breaks its last release, or follows another version of upstream, and has not been bumped.`,
		Example: `  crd2sdk check
  crd2sdk check --name widgets --crds config/crd --go-out ./widgets`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			configs, err := flags.configs(cmd)
			if err != nil {
				return err
			}
			return forEach(cmd, configs, func(cfg *config.Config, options gen.Options) (*gen.Result, error) {
				return gen.Check(cmd.Context(), cfg, options)
			}, func(cfg *config.Config, result *gen.Result) error { return printCheck(cmd, cfg, result) })
		},
	}
	flags.register(cmd)
	registerTimeout(cmd)
	return cmd
}

func printCheck(cmd *cobra.Command, cfg *config.Config, result *gen.Result) error {
	printWarnings(cmd, result.Warnings)
	changes, out := result.Changes, cmd.OutOrStdout()
	list := func(state string, paths []string) {
		for _, path := range paths {
			fmt.Fprintf(out, "%-8s %s\n", state, path)
		}
	}
	list("changed", changes.Changed)
	list("missing", changes.Missing)
	list("leftover", changes.Leftover)
	switch {
	case result.Unreleased != nil:
		fmt.Fprintf(out, "%s", result.Unreleased.Report.Text())
		fmt.Fprintln(cmd.ErrOrStderr(), needsBump(cfg, result.Unreleased))
	case changes.Stale():
		fmt.Fprintf(cmd.ErrOrStderr(), "%s is out of date; run `%s`\n", cfg.Name, commandFor("generate", cfg))
	default:
		fmt.Fprintf(out, "%s: up to date (%s)\n", cfg.Name, count(changes.Unchanged, "file"))
		return nil
	}
	return errFinding
}

func needsBump(cfg *config.Config, unreleased *gen.Unreleased) string {
	cause := "has changed"
	if unreleased.Report.Breaking() {
		cause = "has breaking changes"
	}
	return fmt.Sprintf("%s %s since version %s; run `%s` to give it a version and a changelog entry", cfg.Name, cause, unreleased.Version, commandFor("bump", cfg))
}
