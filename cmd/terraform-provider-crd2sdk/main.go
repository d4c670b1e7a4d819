// Command terraform-provider-crd2sdk serves the generated Terraform modules. Terraform and OpenTofu start it.
// Run as `terraform-provider-crd2sdk install [FOLDER]`, it copies itself to where they look for providers.
package main

import (
	"errors"
	"fmt"
	"os"

	_ "github.com/crd2sdk/crd2sdk/internal/ballast" // for a faster start
	"github.com/crd2sdk/crd2sdk/internal/tfprovider"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}

func run(args []string) error {
	if len(args) == 0 {
		return tfprovider.Serve()
	}
	if args[0] != "install" || len(args) > 2 || len(args) == 2 && (args[1] == "" || args[1][0] == '-') {
		return errors.New("usage: terraform-provider-crd2sdk install [FOLDER]\nCopies the provider to your own Terraform plugins, or to a filesystem mirror in FOLDER")
	}
	mirror, err := tfprovider.UserMirror()
	if len(args) == 2 {
		mirror, err = args[1], nil
	}
	self, selfErr := os.Executable()
	if err := errors.Join(err, selfErr); err != nil {
		return err
	}
	version, err := tfprovider.Install(self, mirror)
	if err == nil {
		fmt.Printf("Installed crd2sdk/crd2sdk %s in %s\nWhere an older one is in use, run init -upgrade.\n", version, mirror)
	}
	return err
}
