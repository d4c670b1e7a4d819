// Command pulumi-resource-crd2sdk is the Pulumi plugin behind every SDK that is not in Go. Pulumi starts it; the work
// is in package plugin.
package main

import (
	"fmt"
	"os"

	"github.com/crd2sdk/crd2sdk/internal/plugin"
)

func main() {
	if err := plugin.Serve(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}
