// Package paths relates places on disk to one another.
package paths

import (
	"os"
	"path/filepath"
)

// Abs returns path from the top of the file system or, if the working directory is gone, as it is.
func Abs(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// Relative returns path as seen from dir, with forward slashes. On another drive it stays absolute.
func Relative(dir, path string) string {
	rel, err := filepath.Rel(Abs(dir), Abs(path))
	if err != nil {
		rel = Abs(path)
	}
	return filepath.ToSlash(rel)
}

// Encloses reports whether path is dir or below it.
func Encloses(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// RepositoryRoot returns the top of the git checkout that holds dir. Outside one, it is the
// outermost folder with a go.mod, or else dir.
func RepositoryRoot(dir string) string {
	dir = Abs(dir)
	root := dir
	for {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			root = dir
		}
		if dir == filepath.Dir(dir) {
			return root
		}
		dir = filepath.Dir(dir)
	}
}
