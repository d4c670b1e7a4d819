package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
)

func newGenerateCommand() *cobra.Command {
	var (
		flags      configFlags
		updateLock bool
	)
	cmd := &cobra.Command{
		Use:   "generate",
		Short: "Write an SDK for a chart, CRDs or both",
		Long: `Generate reads a Helm chart, CRDs or both, and writes the outputs that you name. With no flags it reads
./crd2sdk.yaml, and keeps crd2sdk.lock beside it. Where --crds and the chart define the same kind, --crds wins.

Nothing is written until everything has rendered. Files that an earlier run generated and this one does not are
removed, and no other file is touched.`,
		Example: `  # A chart in a repository, as packages of the enclosing Go module
  crd2sdk generate --name cert-manager --chart cert-manager --repo https://charts.jetstack.io --go-out ./certmanager

  # CRDs alone, as a Go module of its own and as TypeScript
  crd2sdk generate --name widgets --crds config/crd --go-out sdk/go --go-module example.com/widgets/sdk/go --nodejs-out sdk/nodejs

  # An operator whose CRDs come in a chart of their own
  crd2sdk generate --name widgets --chart ./operator --crds ./operator-crds --go-out ./widgets

  # One API group of the cluster that kubectl points at
  crd2sdk generate --name flux --crds cluster: --group '*.fluxcd.io' --go-out ./flux

  # What crd2sdk.yaml says, for all of its SDKs or for one
  crd2sdk generate
  crd2sdk generate --sdk widgets`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			configs, err := flags.configs(cmd)
			if err != nil {
				return err
			}
			return forEach(cmd, configs, func(cfg *config.Config, options gen.Options) (*gen.Result, error) {
				options.UpdateLock = updateLock
				return gen.Generate(cmd.Context(), cfg, options)
			}, func(cfg *config.Config, result *gen.Result) error {
				printWarnings(cmd, result.Warnings)
				printEmbedded(cmd, result)
				printDependence(cmd, result)
				if result.Unreleased != nil {
					fmt.Fprintf(cmd.ErrOrStderr(), "warning: %s, and `crd2sdk check` fails until then\n", needsBump(cfg, result.Unreleased))
				}
				_, err := fmt.Fprintln(cmd.OutOrStdout(), summary(cfg, result))
				return err
			})
		},
	}
	flags.register(cmd)
	registerTimeout(cmd)
	cmd.Flags().BoolVar(&updateLock, "update-lock", false, "accept inputs whose content has changed since they were locked")
	return cmd
}

// printEmbedded says which of a chart's files have just been copied into the SDK, and which have not.
func printEmbedded(cmd *cobra.Command, result *gen.Result) {
	pkg := result.Package
	isCopy := func(path string) bool {
		return strings.HasSuffix(path, pkg.Install.Archive) || filepath.Base(path) == "README.md"
	}
	if len(pkg.Embedded) == 0 || !slices.ContainsFunc(slices.Concat(result.Changes.Missing, result.Changes.Changed), isCopy) {
		return
	}
	note := "note: the SDK embeds these files of the chart: " + briefly(pkg.Embedded)
	if len(pkg.LeftOut) > 0 {
		note += "; it leaves out " + briefly(pkg.LeftOut)
	}
	fmt.Fprintln(cmd.ErrOrStderr(), note)
}

// printDependence says, when the SDK has changed, what an install of its chart needs and what a destroy runs.
func printDependence(cmd *cobra.Command, result *gen.Result) {
	plan := result.Package.Install
	if len(result.Changes.Missing)+len(result.Changes.Changed) == 0 {
		return
	}
	if len(plan.Foreign) > 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), "note: the chart can create objects of other operators' kinds:", strings.Join(plan.Foreign, ", "))
	}
	if len(plan.UninstallHooks) > 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), "note: a destroy runs the chart's uninstall hooks, which may delete data:", strings.Join(plan.UninstallHooks, ", "))
	}
}

// briefly lists sorted paths, with a count in place of the many files of one folder. The SDK's README has them all.
func briefly(paths []string) string {
	const mostPerFolder = 3
	var entries []string
	for len(paths) > 0 {
		folder, _, nested := strings.Cut(paths[0], "/")
		n := 1
		for nested && n < len(paths) && strings.HasPrefix(paths[n], folder+"/") {
			n++
		}
		if n > mostPerFolder {
			entries = append(entries, fmt.Sprintf("%s/ (%d files)", folder, n))
		} else {
			entries = append(entries, paths[:n]...)
		}
		paths = paths[n:]
	}
	return strings.Join(entries, ", ")
}

// summary reads like "widgets: chart 1.2.0 with 40 values, 3 kinds -> sdk (12 files written, 1 removed)".
func summary(cfg *config.Config, result *gen.Result) string {
	content := count(len(result.Package.CRDs), "kind")
	if chart := result.Package.Chart; chart != nil {
		content = fmt.Sprintf("chart %s with %s, %s", chart.Version, count(len(chart.Values.Fields), "top-level value"), content)
	}
	var places []string
	for _, out := range cfg.Outputs() {
		places = append(places, cfg.Resolve(*out))
	}
	changes := result.Changes
	files := count(len(changes.Changed)+len(changes.Missing), "file") + " written"
	if len(changes.Leftover) > 0 {
		files += fmt.Sprintf(", %d removed", len(changes.Leftover))
	}
	if changes.Unchanged > 0 {
		files += fmt.Sprintf(", %d unchanged", changes.Unchanged)
	}
	return fmt.Sprintf("%s: %s -> %s (%s)", cfg.Name, content, strings.Join(places, ", "), files)
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
