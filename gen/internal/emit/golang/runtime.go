package golang

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/internal/core"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/served"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
	gotemplates "github.com/crd2sdk/crd2sdk/templates/go"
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

// shippedPath returns where a path below templates/go is in an SDK.
func shippedPath(name string) string {
	if first, _, _ := strings.Cut(name, "/"); first == "readiness" {
		return name
	}
	return "internal/" + name
}

// shippedImport turns the import path of a package of templates/go into that of the SDK's copy.
func (o Options) shippedImport(importPath string) string {
	if name, ours := strings.CutPrefix(importPath, gotemplates.ImportPath+"/"); ours {
		return path.Join(o.ImportPath, shippedPath(name))
	}
	return importPath
}

func runtimeFiles(pkg *model.Package, options Options) (files []fileset.File, err error) {
	err = fs.WalkDir(gotemplates.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") {
			return err
		}
		data, err := gotemplates.Files.ReadFile(name)
		if path.Ext(name) == ".go" {
			data = options.shippedSource(data)
		} else if name == "gate/sdk.json" {
			data, err = json.MarshalIndent(map[string][]string{"components": served.Components(pkg), "notReady": pkg.NotReady}, "", "  ")
			data = append(data, '\n')
		}
		files = append(files, fileset.File{Path: shippedPath(name), Data: data})
		return err
	})
	return files, err
}

func outlinesFile(plan *model.Install) (fileset.File, error) {
	data, err := served.Outlines(plan)
	return fileset.File{Path: path.Join(assetsFolder, served.OutlinesAsset), Data: data}, err
}

// shippedSource gives a file of the runtime its header, and the SDK's own import paths.
func (o Options) shippedSource(data []byte) []byte {
	source := header()
	for line := range bytes.Lines(data) {
		// Each such import stands in a block of its own, so the block stays sorted.
		if before, quoted, found := bytes.Cut(line, []byte(`"`+gotemplates.ImportPath+"/")); found {
			imported := o.shippedImport(gotemplates.ImportPath + "/" + string(bytes.TrimRight(quoted, "\"\r\n")))
			line = slices.Concat(before, []byte(strconv.Quote(imported)+"\n"))
		}
		source.Write(line)
	}
	return source.Bytes()
}
