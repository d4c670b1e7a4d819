package gen

import (
	"path"
	"strings"

	"golang.org/x/mod/module"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/internal/paths"
)

// Publication is what a workflow must know to release an SDK. Its paths start at the top of the repository, with "./".
// What the SDK does not have is empty.
type Publication struct {
	Name      string `json:"name"`
	Version   string `json:"version"`
	Changelog string `json:"changelog"`
	// Tag marks the release. GoTag is the one by which Go finds the SDK, if that is a module that can have this version.
	Tag   string `json:"tag"`
	GoTag string `json:"goTag"`

	Go     string `json:"go"`
	NodeJS string `json:"nodejs"`
	Python string `json:"python"`
}

// PublicationOf describes the present version of the SDK of a configuration file. It reads no input.
func PublicationOf(cfg *config.Config) Publication {
	root, version := paths.RepositoryRoot(cfg.Resolve(".")), "v"+cfg.SDKVersion()
	folder := func(out string) string {
		if out == "" {
			return ""
		}
		return "./" + paths.Relative(root, cfg.Resolve(out))
	}
	p := Publication{
		Name: cfg.Name, Version: cfg.SDKVersion(), Changelog: "./" + paths.Relative(root, cfg.ChangelogFile()), Tag: cfg.Name + "-" + version,
		Go: folder(cfg.Go.Out), NodeJS: folder(cfg.NodeJS.Out), Python: folder(cfg.Python.Out),
	}
	if cfg.Go.Module != "" && module.Check(cfg.Go.Module, version) == nil {
		// A folder that is named for the major version is no part of the tag.
		_, major, _ := module.SplitPathVersion(cfg.Go.Module)
		p.GoTag = path.Join(strings.TrimSuffix(p.Go, major), version)
	}
	return p
}
