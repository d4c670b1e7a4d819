package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/crd2sdk/crd2sdk/gen"
)

func newCheckCommand() *cobra.Command {
	var flags configFlags
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Report generated files that are out of date",
		Long: `Check generates in memory and compares the result with the disk. It lists each changed, missing and leftover
file, and exits with 1 if there is any. It takes the flags of generate, and writes nothing.`,
		Example: `  crd2sdk check
  crd2sdk check --name widgets --crds config/crd --go-out ./widgets`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := flags.config(cmd)
			if err != nil {
				return err
			}
			options, done := runOptions(cmd)
			result, err := gen.Check(cmd.Context(), cfg, options)
			done()
			if err != nil {
				return err
			}
			printWarnings(cmd, result.Warnings)
			changes := result.Changes
			if !changes.Stale() {
				fmt.Fprintf(cmd.OutOrStdout(), "%s: up to date (%s)\n", cfg.Name, count(changes.Unchanged, "file"))
				return nil
			}
			list := func(state string, paths []string) {
				for _, path := range paths {
					fmt.Fprintf(cmd.OutOrStdout(), "%-8s %s\n", state, path)
				}
			}
			list("changed", changes.Changed)
			list("missing", changes.Missing)
			list("leftover", changes.Leftover)
			fmt.Fprintf(cmd.ErrOrStderr(), "%s is out of date; run `crd2sdk generate`\n", cfg.Name)
			return errFinding
		},
	}
	flags.register(cmd)
	registerTimeout(cmd)
	return cmd
}
