package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericclioptions"

	"github.com/crd2sdk/crd2sdk/internal/apply"
	"github.com/crd2sdk/crd2sdk/templates/go/notready"
)

func newApplyCommand() *cobra.Command {
	var (
		stream streamFlags
		dryRun string
	)
	cmd := &cobra.Command{
		Use:   "apply (-f FILE|DIR|URL|- | -k DIR)",
		Short: "Apply manifests in one go: CRDs, their operator and their resources",
		Long: `Apply a stream of manifests with server-side apply: namespaces and CRDs first, then the operator, then what
needs it. An object that meets a late CRD or webhook is retried while the rest goes on. Helm's delete,
rollback and test hooks are left out. Nothing is deleted but the ended run of a hook that has changed.`,
		Example: `  crd2sdk apply -k overlays/production
  helm template --include-crds operator ./chart | crd2sdk apply -f - -f resources/`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch dryRun {
			case "none":
			case "server":
				stream.options.DryRun = true
				if !cmd.Flags().Changed("timeout") {
					stream.options.Timeout = notready.Pace().PreviewDeadline
				}
			case "client":
				objects, err := stream.read(cmd)
				for _, object := range objects {
					if unnamed := object.Unnamed(); unnamed != nil {
						fmt.Fprintf(cmd.ErrOrStderr(), "%s: %s: %v\n", object.Pos, object, unnamed)
						err = errFinding
					} else {
						fmt.Fprintln(cmd.OutOrStdout(), object, "parsed (client dry run)")
					}
				}
				return err
			default:
				return fmt.Errorf("--dry-run must be none, server or client, not %q", dryRun)
			}
			return stream.run(cmd, apply.Apply)
		},
	}
	stream.add(cmd)
	flags := cmd.Flags()
	flags.StringVar(&dryRun, "dry-run", "none", `"server" has the server check each object and store none; "client" only parses`)
	flags.Lookup("dry-run").NoOptDefVal = "server"
	flags.StringVar(&stream.options.FieldManager, "field-manager", apply.DefaultFieldManager, "name of the manager that owns the applied fields")
	flags.BoolVar(&stream.options.ForceConflicts, "force-conflicts", false, "take over fields that another manager owns")
	return cmd
}

// streamFlags are those that apply and wait share.
type streamFlags struct {
	input   apply.Input
	options apply.Options
	kube    *genericclioptions.ConfigFlags
}

func (s *streamFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVarP(&s.input.Files, "filename", "f", nil, "file, folder or URL with manifests, or - for standard input; may be repeated")
	flags.BoolVarP(&s.input.Recursive, "recursive", "R", false, "also read the folders inside a folder given with -f")
	flags.StringVarP(&s.input.Kustomize, "kustomize", "k", "", "folder with a kustomization to build")
	flags.BoolVar(&s.input.EnableHelm, "enable-helm", false, "let the kustomization's helmCharts run helm")
	flags.StringVar(&s.input.HelmCommand, "helm-command", "helm", "the program that --enable-helm runs")
	flags.DurationVar(&s.options.Timeout, "timeout", notready.Pace().Deadline, "how long to retry what is not ready; if given, also how long a download may take")
	s.kube = genericclioptions.NewConfigFlags(false)
	s.kube.CacheDir = nil // nothing is cached
	s.kube.AddFlags(flags)
}

func (s *streamFlags) read(cmd *cobra.Command) ([]*apply.Object, error) {
	switch {
	case (len(s.input.Files) > 0) == (s.input.Kustomize != ""):
		return nil, fmt.Errorf("pass either -f or -k; see %s --help", cmd.CommandPath())
	case s.options.Timeout < 0:
		return nil, errors.New("--timeout cannot be negative")
	}
	if s.input.Stdin = cmd.InOrStdin(); cmd.Flags().Changed("timeout") {
		s.input.Timeout = s.options.Timeout
	}
	objects, leftOut, err := apply.Read(cmd.Context(), s.input)
	for _, hook := range leftOut {
		fmt.Fprintln(cmd.ErrOrStderr(), hook)
	}
	return objects, err
}

func (s *streamFlags) run(cmd *cobra.Command, do func(context.Context, []*apply.Object, apply.Options) ([]apply.Failure, error)) error {
	objects, err := s.read(cmd)
	if err != nil || len(objects) == 0 {
		return err
	}
	options := s.options
	options.Out, options.Log = cmd.OutOrStdout(), cmd.ErrOrStderr()
	if options.Config, err = s.kube.ToRESTConfig(); err != nil {
		return err
	}
	if options.Namespace, options.EnforceNamespace, err = s.kube.ToRawKubeConfigLoader().Namespace(); err != nil {
		return err
	}
	failures, err := do(cmd.Context(), objects, options)
	if err != nil || len(failures) == 0 {
		return err
	}
	fmt.Fprintf(options.Log, "\n%d of %d objects failed:\n", len(failures), len(objects))
	for _, failure := range failures {
		fmt.Fprintf(options.Log, "  %s: %s\n", failure.Object.Pos, strings.ReplaceAll(failure.Message, "\n", "\n    "))
	}
	return errFinding
}
