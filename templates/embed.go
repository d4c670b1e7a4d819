// Package templates holds the fixed source that ships inside every Go SDK. Its packages are real Go, built and
// tested here. Package readiness is public in an SDK; the others become internal.
package templates

import (
	"embed"
	"io/fs"
	"path"
	"strings"
)

// ImportPath is this folder's. Imports below it are rewritten to the SDK's copies.
const ImportPath = "github.com/crd2sdk/crd2sdk/templates"

//go:embed */*.go */*.json
var source embed.FS

// Go returns the files to ship, by their path below this folder.
func Go() (map[string][]byte, error) {
	files := map[string][]byte{}
	err := fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") || path.Dir(name) == "nodejs" {
			return err
		}
		files[name], err = source.ReadFile(name)
		return err
	})
	return files, err
}
