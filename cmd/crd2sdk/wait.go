package main

import (
	"github.com/spf13/cobra"

	"github.com/crd2sdk/crd2sdk/internal/apply"
)

func newWaitCommand() *cobra.Command {
	var stream streamFlags
	cmd := &cobra.Command{
		Use:   "wait (-f FILE|DIR|URL|- | -k DIR)",
		Short: "Wait until the cluster would accept the given resources",
		Long: `Wait until the CRDs of the given resources are served and their webhooks answer. Each resource is sent as a
server-side dry run, so nothing is written. A resource that is denied fails at once.`,
		Example: `  helm install operator ./chart && crd2sdk wait -f issuer.yaml && kubectl apply -f issuer.yaml`,
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return stream.run(cmd, apply.Wait) },
	}
	stream.add(cmd)
	return cmd
}
