package main

import (
	"errors"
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
		RunE: func(cmd *cobra.Command, _ []string) error {
			if len(flags.files) > 1 || len(flags.names) > 0 {
				return errors.New("init writes one file, and one workflow for all of its SDKs; give --config once, and no --sdk")
			}
			cfg, file := flags.spelled(), flags.files[0]
			if workflow && flags.given() == "" {
				all, err := config.LoadAll(file)
				if err != nil {
					return err
				}
				cfg = all[0]
			}
			done, err := gen.Init(cfg, file, workflow)
			if err != nil {
				return err
			}
			for _, note := range done.Notes {
				fmt.Fprintln(cmd.ErrOrStderr(), "note:", note)
			}
			next := commandFor("generate", &config.Config{File: file})
			fmt.Fprintf(cmd.OutOrStdout(), "wrote %s; next, run `%s`\n", strings.Join(done.Files, " and "), next)
			return nil
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&workflow, "workflow", false, "also write a GitHub Actions workflow that bumps daily, opens a pull request, and publishes after the merge")
	_ = cmd.Flags().MarkHidden("sdk") // Fails only for a flag that does not exist.
	return cmd
}
