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

	"github.com/crd2sdk/crd2sdk/gen/internal/paths"
)

// goModule is what the go command says of a module.
type goModule struct {
	Version, Dir, Error string
}

// findModule returns a module at the version that the repository requires. The go command fetches it if need be,
// and checks it against go.sum.
func (r *Reader) findModule(ctx context.Context, path string) (goModule, error) {
	start := paths.Abs(r.Config.Resolve("."))
	root := paths.RepositoryRoot(start)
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

// goModFiles lists the go.mod files under root: first those that enclose start, nearest first, and then the
// others, shallowest first.
func goModFiles(start, root string) []string {
	var files []string
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fs.SkipDir
		}
		name := entry.Name()
		if entry.IsDir() && !paths.Encloses(path, start) && (name[0] == '.' || name == "node_modules" || name == "vendor" || name == "testdata") {
			return fs.SkipDir
		} else if name == "go.mod" {
			files = append(files, path)
		}
		return nil
	})
	rank := func(file string) int {
		depth := strings.Count(file, string(filepath.Separator))
		if paths.Encloses(filepath.Dir(file), start) {
			return -depth
		}
		return depth
	}
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return files
}
