package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
)

func newInitCommand() *cobra.Command {
	var (
		flags    configFlags
		workflow bool
	)
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Save the flags of generate as crd2sdk.yaml",
		Long: `Init takes the flags of generate and saves them as crd2sdk.yaml, after which generate, check and bump need none.
It reads no input and overwrites no file. Paths are saved relative to the file, and URLs without their credentials.`,
		Example: `  # A provider repository that follows upstream
  crd2sdk init --name cert-manager --chart cert-manager --repo https://charts.jetstack.io \
    --go-out sdk/go --go-module github.com/example/cert-manager-sdk/sdk/go --workflow

  # Add the workflow to an existing crd2sdk.yaml
  crd2sdk init --workflow`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			cfg := flags.spelled()
			if workflow && flags.given() == "" {
				if cfg, err = config.Load(flags.file); err != nil {
					return err
				}
			}
			done, err := gen.Init(cfg, flags.file, workflow)
			if err != nil {
				return err
			}
			for _, note := range done.Notes {
				fmt.Fprintln(cmd.ErrOrStderr(), "note:", note)
			}
			next := "crd2sdk generate"
			if flags.file != config.FileName {
				next += " --config " + flags.file
			}
			fmt.Fprintf(cmd.OutOrStdout(), "wrote %s; next, run `%s`\n", strings.Join(done.Files, " and "), next)
			return nil
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&workflow, "workflow", false, "also write a GitHub Actions workflow that bumps daily, builds and opens a pull request")
	return cmd
}
