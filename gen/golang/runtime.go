package golang

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/core"
	"github.com/crd2sdk/crd2sdk/gen/fileset"
	"github.com/crd2sdk/crd2sdk/templates"
)

// The oldest releases that an SDK builds with. A test keeps them equal to those that this repository is built with.
const (
	goVersion     = "1.26.6"
	pulumiModule  = "github.com/pulumi/pulumi/sdk/v3"
	pulumiVersion = "v3.277.0"
)

const (
	corePrefix   = core.ImportPrefix
	assetsFolder = "internal/assets"
)

func goMod(modulePath string) []byte {
	return fmt.Appendf(nil, "module %s\n\ngo %s\n\nrequire (\n\t%s %s\n\t%s %s\n)\n",
		modulePath, goVersion, core.GoModule, core.Version(), pulumiModule, pulumiVersion)
}

// shippedPath returns where a path below templates is in an SDK.
func shippedPath(name string) string {
	if first, _, _ := strings.Cut(name, "/"); first == "readiness" {
		return name
	}
	return "internal/" + name
}

// shippedImport turns the import path of a package of templates into that of the SDK's copy.
func (o Options) shippedImport(importPath string) string {
	if name, ours := strings.CutPrefix(importPath, templates.ImportPath+"/"); ours {
		return path.Join(o.ImportPath, shippedPath(name))
	}
	return importPath
}

func runtimeFiles(options Options) (files []fileset.File, err error) {
	sources, err := templates.Go()
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		data := sources[name]
		if path.Ext(name) == ".go" {
			source := header()
			for line := range bytes.Lines(data) {
				// Each such import stands in a block of its own, so the block stays sorted.
				if before, quoted, found := bytes.Cut(line, []byte(`"`+templates.ImportPath+"/")); found {
					imported := options.shippedImport(templates.ImportPath + "/" + string(bytes.TrimRight(quoted, "\"\r\n")))
					line = slices.Concat(before, []byte(strconv.Quote(imported)+"\n"))
				}
				source.Write(line)
			}
			data = source.Bytes()
		}
		files = append(files, fileset.File{Path: shippedPath(name), Data: data})
	}
	return files, err
}
