package source

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// goModule is what the go command says of a module.
type goModule struct {
	Version, Dir, Error string
}

// findModule returns a module at the version that the repository requires. The go command fetches it if need be,
// and checks it against go.sum.
func (r *Reader) findModule(ctx context.Context, path string) (goModule, error) {
	start := absolute(r.Config.Resolve("."))
	root := RepositoryRoot(start)
	for _, name := range goModFiles(start, root) {
		data, err := os.ReadFile(name)
		if err != nil {
			return goModule{}, err
		}
		file, err := modfile.ParseLax(name, data, nil)
		if err != nil {
			return goModule{}, err
		}
		if slices.ContainsFunc(file.Require, func(require *modfile.Require) bool { return require.Mod.Path == path }) {
			r.progress("finding the Go module %s", path)
			return downloadModule(ctx, filepath.Dir(name), path)
		}
	}
	return goModule{}, fmt.Errorf("no go.mod file under %s requires %s; add it with `go get`", root, path)
}

func downloadModule(ctx context.Context, dir, path string) (goModule, error) {
	var module goModule
	// The second command finds a module that is replaced by a folder, of which the first says nothing.
	for _, args := range [][]string{{"mod", "download", "-json", path}, {"list", "-m", "-json", path}} {
		command := exec.CommandContext(ctx, "go", args...)
		command.Dir = dir
		var stderr bytes.Buffer
		command.Stderr = &stderr
		output, err := command.Output()
		if len(output) > 0 {
			err = cmp.Or(err, json.Unmarshal(output, &module))
		}
		if err != nil {
			return module, fmt.Errorf("go %s: %s", strings.Join(args, " "), cmp.Or(module.Error, strings.TrimSpace(stderr.String()), err.Error()))
		} else if module.Dir != "" {
			return module, nil
		}
	}
	return module, fmt.Errorf("the go command gives no folder for %s", path)
}

// RepositoryRoot returns the top of the git checkout that holds dir. Outside one, it is the
// outermost folder with a go.mod, or else dir.
func RepositoryRoot(dir string) string {
	dir = absolute(dir)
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

// goModFiles lists the go.mod files under root: first those that enclose start, nearest first, and then the
// others, shallowest first.
func goModFiles(start, root string) []string {
	var files []string
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fs.SkipDir
		}
		name := entry.Name()
		if entry.IsDir() && !encloses(path, start) && (name[0] == '.' || name == "node_modules" || name == "vendor" || name == "testdata") {
			return fs.SkipDir
		} else if name == "go.mod" {
			files = append(files, path)
		}
		return nil
	})
	rank := func(file string) int {
		depth := strings.Count(file, string(filepath.Separator))
		if encloses(filepath.Dir(file), start) {
			return -depth
		}
		return depth
	}
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return files
}

func encloses(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}
