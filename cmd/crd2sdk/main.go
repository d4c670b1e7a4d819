// Command crd2sdk turns an operator's Helm chart and CRDs into a typed SDK whose resources come up on the
// first run. It only parses flags and sets the exit code; the work is in packages gen and apply.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	_ "github.com/crd2sdk/crd2sdk/internal/ballast" // for a faster start
	"github.com/crd2sdk/crd2sdk/internal/version"
)

// errFinding ends a command that ran, and has reported what it found.
var errFinding = errors.New("finding")

const (
	exitFinding = 1
	exitFailure = 2
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) (exitCode int) {
	root := newRootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return 0
	case errors.Is(err, errFinding):
		return exitFinding
	default:
		fmt.Fprintln(stderr, err)
		return exitFailure
	}
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "crd2sdk",
		Short: "Generate a typed SDK from an operator's Helm chart and CRDs",
		Long: `crd2sdk generates a typed SDK from an operator's Helm chart and CRDs. A program that installs the
operator and creates its resources through that SDK succeeds on its first run.

Exit status: 0 for success, 1 for a finding (stale, breaking, invalid, denied, not ready in time), 2 for "could not run".`,
		Example: `  crd2sdk generate --name my-operator --chart ./chart --go-out ./myoperator
  crd2sdk apply -f manifests/`,
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(
		newGenerateCommand(),
		newInitCommand(),
		newCheckCommand(),
		newBumpCommand(),
		newListCommand(),
		newValidateCommand(),
		newConvertCommand(),
		newDiffCommand(),
		newApplyCommand(),
		newWaitCommand(),
	)
	return root
}
