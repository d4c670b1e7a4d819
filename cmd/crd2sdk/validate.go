package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
)

func newValidateCommand() *cobra.Command {
	var (
		flags  configFlags
		format string
	)
	printers := map[string]func(*gen.Validation) []byte{"text": (*gen.Validation).Text, "json": (*gen.Validation).JSON, "github": (*gen.Validation).GitHub}
	cmd := &cobra.Command{
		Use:   "validate [flags] FILE...",
		Short: "Check manifests and values files against a chart and its CRDs, with no cluster",
		Long: `Validate checks files against the chart and CRDs that the flags or ./crd2sdk.yaml name. Each argument is a file, a
folder, a URL, or - for standard input.

A custom resource gets the verdict of the API server's own code, CEL rules included. A values file is held to the
chart's schema, and to the types that crd2sdk infers. Objects of other API groups are counted and passed over.`,
		Example: `  crd2sdk validate --chart cert-manager --repo https://charts.jetstack.io values.yaml manifests/
  kustomize build . | crd2sdk validate --crds config/crd -

  # Do these files survive the next release of the chart in crd2sdk.yaml?
  crd2sdk validate --chart-version 2.0.0 values.yaml manifests/`,
		RunE: func(cmd *cobra.Command, files []string) error {
			if printers[format] == nil {
				return fmt.Errorf("--format must be text, json or github, not %q", format)
			}
			if len(files) == 0 && !cmd.Flags().Changed("values") {
				return errors.New("name the files or folders to check; see crd2sdk validate --help")
			}
			cfg, err := validateConfig(cmd, &flags)
			if err != nil {
				return err
			}
			options, done := runOptions(cmd)
			result, err := gen.Validate(cmd.Context(), cfg, options, flags.settings.Chart.Version, files)
			done()
			if err != nil {
				return err
			}
			printWarnings(cmd, result.Warnings)
			if _, err := cmd.OutOrStdout().Write(printers[format](result)); err != nil || !result.Failed() {
				return err
			}
			return errFinding
		},
	}
	flags.register(cmd)
	// A command line of generate still works here, but its outputs mean nothing.
	for _, flag := range gen.OutputFlags(&flags.settings) {
		flags.set.Lookup(flag.Name).Hidden = true
	}
	registerTimeout(cmd)
	cmd.Flags().StringVar(&format, "format", "text", "how to print the findings: text, json, or github for annotations")
	return cmd
}

// validateConfig lets three flags, unlike the others, go with a configuration file too.
func validateConfig(cmd *cobra.Command, flags *configFlags) (*config.Config, error) {
	for _, name := range []string{"chart-version", "values", "set"} {
		flags.set.Lookup(name).Changed = false
	}
	configs, err := flags.configs(cmd)
	if err != nil {
		return nil, err
	} else if len(configs) > 1 {
		return nil, errSeveral(configs)
	}
	cfg := configs[0]
	if cfg.File == "" {
		return cfg, nil
	}
	for _, ref := range flags.settings.Chart.Values {
		cfg.Chart.Values = append(cfg.Chart.Values, cfg.FromWorkingDirectory(ref))
	}
	cfg.Chart.Set = append(cfg.Chart.Set, flags.settings.Chart.Set...)
	return cfg, nil
}
