package main

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/diag"
)

// registerTimeout adds the flag that runOptions reads, for commands that download.
func registerTimeout(cmd *cobra.Command) {
	cmd.Flags().Duration("timeout", gen.DefaultTimeout, "how long each download may take")
}

// runOptions returns the options for one call into gen, with progress if standard error is a terminal. Call done
// before printing anything.
func runOptions(cmd *cobra.Command) (options gen.Options, done func()) {
	options.Stdin = cmd.InOrStdin()
	options.Timeout, _ = cmd.Flags().GetDuration("timeout") // Zero, the default, where there is no such flag.
	terminal, ok := cmd.ErrOrStderr().(*os.File)
	if !ok || !term.IsTerminal(int(terminal.Fd())) || os.Getenv("TERM") == "dumb" {
		return options, func() {}
	}
	width, _, _ := term.GetSize(int(terminal.Fd()))
	line := newStatusLine(terminal, max(width, 40))
	options.Progress = line.set
	return options, line.close
}

func printWarnings(cmd *cobra.Command, warnings []diag.Diagnostic) {
	for _, warning := range warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), warning.Error())
	}
}

// statusLine shows the current step and the time taken on one line, and erases it at the end. A quick run shows nothing.
type statusLine struct {
	mu    sync.Mutex
	step  string
	close func()
}

func newStatusLine(out io.Writer, width int) *statusLine {
	const erase = "\r\x1b[K"
	line := &statusLine{}
	stop := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		start, ticks := time.Now(), time.Tick(250*time.Millisecond)
		for ending := ""; ; ending = erase {
			select {
			case <-stop:
				fmt.Fprint(out, ending)
				return
			case <-ticks:
				line.mu.Lock()
				text := fmt.Sprintf("%3.0fs %s", time.Since(start).Seconds(), line.step)
				line.mu.Unlock()
				fmt.Fprintf(out, "%s%.*s", erase, width-1, text)
			}
		}
	})
	line.close = sync.OnceFunc(func() {
		close(stop)
		drawing.Wait()
	})
	return line
}

func (l *statusLine) set(step string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.step = step
}
