package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
)

func newConvertCommand() *cobra.Command {
	var (
		flags                 configFlags
		language, chartValues string
		running               gen.Running
	)
	cmd := &cobra.Command{
		Use:   "convert [flags] {MANIFEST... | --chart-values FILE}",
		Short: "Print a typed program that creates the objects of YAML manifests, or installs the chart",
		Long: `Convert checks manifests against the SDK that the flags or ./crd2sdk.yaml describe, and prints a Pulumi program,
or with --language hcl a Terraform configuration, that creates them through that SDK, or through as many of the file's SDKs as it takes. A manifest is a file,
a folder, a URL, or - for standard input.

With --chart-values, it checks a values file against the chart's types, and prints the call that installs the chart.

The data of a Secret is never printed: the program reads it from the stack's configuration, or from a variable.`,
		Example: `  crd2sdk convert issuer.yaml certificate.yaml > main.go
  kubectl get widgets -o yaml | crd2sdk convert --name widgets --crds config/crd --go-out ./widgets -
  pulumi stack export | crd2sdk convert --state - manifests/ > main.go
  crd2sdk convert --chart-values values.yaml --language hcl > main.tf`,
		Args: func(_ *cobra.Command, manifests []string) error {
			if (chartValues == "") == (len(manifests) == 0) {
				return errors.New("give either manifests or --chart-values")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, manifests []string) error {
			configs, err := flags.configs(cmd)
			if err != nil {
				return err
			}
			if withChart := slices.DeleteFunc(slices.Clone(configs), func(c *config.Config) bool { return c.Chart.Ref == "" }); chartValues != "" && len(withChart) > 0 {
				if configs = withChart; len(configs) > 1 {
					return errSeveral(configs)
				}
			}
			options, done := runOptions(cmd)
			var converted *gen.Converted
			if chartValues != "" {
				converted, err = gen.ConvertValues(cmd.Context(), configs[0], options, language, chartValues)
			} else {
				converted, err = gen.ConvertAcross(cmd.Context(), configs, options, language, manifests, running)
			}
			done()
			if err != nil {
				return err
			}
			printWarnings(cmd, converted.Warnings)
			for _, secret := range converted.Secrets {
				how := "with: pulumi config set --secret "
				if language == "hcl" {
					how = "in the environment variable TF_VAR_"
				}
				fmt.Fprintf(cmd.ErrOrStderr(), "%s: set this value %s%s\n", secret.Pos, how, secret.Key)
			}
			_, err = cmd.OutOrStdout().Write(converted.Source)
			return err
		},
	}
	flags.register(cmd)
	registerTimeout(cmd)
	cmd.Flags().StringVar(&language, "language", "go", "the program's `language`: go, typescript, python or hcl")
	cmd.Flags().StringVar(&chartValues, "chart-values", "", "a values `file` to turn into the call that installs the chart")
	cmd.Flags().StringVar(&running.State, "state", "", "a `file` from pulumi stack export, or -: its objects, such as a ConfigFile's, are kept through aliases")
	cmd.Flags().BoolVar(&running.Import, "import", false, "the objects are running, and in no stack: import them")
	cmd.MarkFlagsMutuallyExclusive("chart-values", "state")
	cmd.MarkFlagsMutuallyExclusive("chart-values", "import")
	return cmd
}
