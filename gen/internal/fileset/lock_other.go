//go:build !unix

package fileset

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// lockFolder locks a temporary file that stands for the folder, since Windows locks only files.
func lockFolder(dir string) (release func()) {
	name := fmt.Sprintf("crd2sdk-%x.lock", sha256.Sum256([]byte(strings.ToLower(dir))))
	release, err := lockedfile.MutexAt(filepath.Join(os.TempDir(), name)).Lock()
	if err != nil {
		return func() {}
	}
	return release
}
