//go:build unix

package fileset

import (
	"errors"
	"os"
	"syscall"
)

// lockFolder locks the folder itself, so that no file is left behind. A file system without locks goes without.
func lockFolder(dir string) (release func()) {
	folder, err := os.Open(dir)
	if err != nil {
		return func() {}
	}
	for err = syscall.EINTR; errors.Is(err, syscall.EINTR); {
		err = syscall.Flock(int(folder.Fd()), syscall.LOCK_EX)
	}
	return func() { _ = folder.Close() }
}
