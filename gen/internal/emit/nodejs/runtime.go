package nodejs

import (
	"encoding/base64"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/templates/go/notready"
	"github.com/crd2sdk/crd2sdk/templates/nodejs"
)

// runtimeFiles are the fixed sources, and the data that they read. The data is TypeScript too, so that it goes
// wherever a compiler or a bundler takes the code.
func runtimeFiles(pkg *model.Package, name string) ([]fileset.File, error) {
	files := []fileset.File{dataFile(pkg, name), assetsFile(pkg)}
	err := fs.WalkDir(nodejs.Files, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasSuffix(file, ".d.ts") {
			return err
		}
		data, err := nodejs.Files.ReadFile(file)
		files = append(files, typeScriptFile(file, data))
		return err
	})
	return files, err
}

func dataFile(pkg *model.Package, name string) fileset.File {
	options := []string{}
	if pkg.Chart != nil {
		for _, option := range pkg.Chart.HelmOptions.Type.Fields {
			if !option.GoOnly {
				options = append(options, option.Name)
			}
		}
	}
	var s source
	s.line(`import type { Plan } from "./install/plan";`)
	s.line(`import type { Rules } from "./notready";`)
	s.line("\nexport const packageName: string = %s;", Quote(name))
	s.line("\nexport const rules: Rules = %s;", strings.TrimSpace(notready.RulesWith(pkg.NotReady)))
	s.line("\nexport const plan: Plan = %s;", toJSON(pkg.Install))
	s.line("\nexport const helmOptionNames: string[] = %s;", toJSON(options))
	return typeScriptFile("internal/data.ts", s.Bytes())
}

func assetsFile(pkg *model.Package) fileset.File {
	var s source
	s.line("export const assets: Record<string, string> = {")
	for _, name := range slices.Sorted(maps.Keys(pkg.Assets)) {
		switch data := pkg.Assets[name]; {
		case name == model.InstallAsset: // It is the plan in data.ts.
		case name == pkg.Install.Apart: // Only the Go runtime installs it.
		case path.Ext(name) == ".json":
			s.line("    %s: %s,", Quote(name), Quote(string(data)))
		default:
			s.line(`    %s: "%s",`, Quote(name), base64.StdEncoding.EncodeToString(data))
		}
	}
	s.line("};")
	return typeScriptFile("internal/assets.ts", s.Bytes())
}
