package main

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/crd2sdk/crd2sdk/gen"
)

func newListCommand() *cobra.Command {
	var (
		flags  fileFlags
		format string
	)
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the SDKs of crd2sdk.yaml, with their versions",
		Long: `List prints the name and version of each SDK of the configuration. As JSON, on one line, it also has each SDK's git tags
and folders, for a workflow that publishes it. It reads no input.`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if format != "text" && format != "json" {
				return fmt.Errorf("--format is %q, and must be text or json", format)
			}
			configs, err := flags.load()
			if err != nil {
				return err
			}
			var all []gen.Publication
			for _, cfg := range configs {
				p := gen.PublicationOf(cfg)
				if all = append(all, p); cfg.Go.Module != "" && p.GoTag == "" {
					fmt.Fprintf(cmd.ErrOrStderr(), "%s: warning: Go cannot have the module %s at version %s, so it gets no tag\n", cfg.Pos("go.module"), cfg.Go.Module, p.Version)
				}
				if format == "text" {
					fmt.Fprintln(cmd.OutOrStdout(), p.Name, p.Version)
				}
			}
			if format == "json" {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(all)
			}
			return nil
		},
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&format, "format", "text", "print as text or json")
	return cmd
}
