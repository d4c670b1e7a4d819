package fileset

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/crd2sdk/crd2sdk/gen/internal/paths"
)

// lockFolders waits until no other run, in any process, works in the sets' folders. With create it makes those that
// are missing, and unlock removes them again if they have stayed empty.
func lockFolders(sets []Set, create bool) (unlock func(), err error) {
	var (
		made, dirs []string
		releases   []func()
	)
	unlock = func() {
		for _, dir := range slices.Backward(made) {
			_ = os.Remove(dir) // It fails where files were written.
		}
		for _, release := range releases {
			release()
		}
	}
	for _, set := range sets {
		dir := paths.Abs(set.Dir)
		if create {
			made = append(made, missing(dir)...)
			if err := os.MkdirAll(dir, 0o777); err != nil {
				unlock()
				return nil, err
			}
		}
		if real, err := filepath.EvalSymlinks(dir); err == nil {
			dirs = append(dirs, real)
		}
	}
	// One order for all runs, so that no two wait for each other.
	slices.Sort(dirs)
	var held []fs.FileInfo
	for _, dir := range dirs {
		// Where case does not count, two names can be one folder.
		before, err := os.Stat(dir)
		if err == nil && slices.ContainsFunc(held, func(other fs.FileInfo) bool { return os.SameFile(before, other) }) {
			continue
		}
		held, releases = append(held, before), append(releases, lockFolder(dir))
		if after, err := os.Stat(dir); create && (errors.Is(err, fs.ErrNotExist) || err == nil && !os.SameFile(before, after)) {
			// The run that we waited for has failed, and removed the folder that it made.
			unlock()
			return lockFolders(sets, create)
		}
	}
	return unlock, nil
}

// missing returns dir and the folders above it that do not exist, the outermost first.
func missing(dir string) []string {
	if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
		return nil
	}
	return append(missing(filepath.Dir(dir)), dir)
}
