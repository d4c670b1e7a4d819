// Package release changes the files of a provider repository that belong to its owner: the changelog and the
// SDK's go.mod. It also writes the workflow that follows upstream. [Apply] puts edits on disk, all or none.
package release

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Edit is the new content of a file.
type Edit struct {
	Path string
	Data []byte
}

// Apply writes each edit beside its file, runs work, and only then moves the edits into place, in their order. So a full disk,
// or a failure of work, leaves the files as they were.
func Apply(edits []Edit, work func() error) error {
	const suffix = ".crd2sdk-edit"
	var targets []string
	defer func() {
		for _, target := range targets {
			_ = os.Remove(target + suffix) // Gone already, if all went well.
		}
	}()
	for _, edit := range edits {
		target, mode, err := existing(edit.Path)
		if err != nil {
			return err
		}
		targets = append(targets, target)
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return err
		}
		_ = os.Remove(target + suffix) // A killed run may have left it, read-only.
		if err := os.WriteFile(target+suffix, edit.Data, mode); err != nil {
			return err
		}
	}
	if err := work(); err != nil {
		return err
	}
	for _, target := range targets {
		if err := os.Rename(target+suffix, target); err != nil {
			return err
		}
	}
	return nil
}

// existing returns the file that path names or links to, and the mode to keep.
func existing(path string) (target string, mode fs.FileMode, err error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return path, 0o666, nil
	} else if err != nil {
		return "", 0, err
	}
	target, err = filepath.EvalSymlinks(path)
	return target, info.Mode().Perm(), err
}
