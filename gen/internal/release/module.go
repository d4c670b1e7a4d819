package release

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// ModulePath returns the path that Go demands of a module at a version: from 2.0.0 on, it ends in the major one.
func ModulePath(path, version string) string {
	major := semver.Major("v" + version)
	prefix, _, _ := module.SplitPathVersion(path)
	switch {
	case path == "" || major == "v0" || major == "v1":
		return path
	case strings.HasPrefix(path, "gopkg.in/"):
		return prefix + "." + major
	}
	return prefix + "/" + major
}

// RenameModule gives the module in the go.mod of dir, if there is one yet, the major version of path. It reports
// no edit for a go.mod that is right already, or that is another module's.
func RenameModule(dir, path string) ([]Edit, error) {
	name := filepath.Join(dir, "go.mod")
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	file, err := modfile.Parse(name, data, nil)
	if err != nil {
		return nil, err
	}
	old := modfile.ModulePath(data)
	oldPrefix, _, _ := module.SplitPathVersion(old)
	if prefix, _, _ := module.SplitPathVersion(path); old == path || oldPrefix != prefix {
		return nil, nil
	}
	if err := file.AddModuleStmt(path); err != nil {
		return nil, err
	}
	return []Edit{{Path: name, Data: modfile.Format(file.Syntax)}}, nil
}
