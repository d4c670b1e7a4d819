package nodejs

import (
	"path"

	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// group is the modules that share a folder.
type group struct {
	folder   string
	versions []*model.Module
}

func groups(pkg *model.Package) (all []group) {
	for _, module := range pkg.Modules {
		if folder := path.Dir(module.Path); len(all) == 0 || all[len(all)-1].folder != folder {
			all = append(all, group{folder: folder})
		}
		last := &all[len(all)-1]
		last.versions = append(last.versions, module)
	}
	return all
}

const readinessTypes = `
/** Tunes how this SDK's resources wait for their operator. */
export * as readiness from "./readiness";
`

// rootCode loads the rest on first use. Node.js finds the names for an ES module by the forms that these lines have.
const rootCode = `
const __exportStar = (from, to) => Object.assign(to, from);
__exportStar(require("./internal/component"), exports);

exports.readiness = {
    get gate() { return require("./readiness").gate; },
    get installedBy() { return require("./readiness").installedBy; },
    get setDeadline() { return require("./readiness").setDeadline; },
};
`

// indexFiles are the entry points of the package and of each group.
func indexFiles(pkg *model.Package) (files []fileset.File) {
	var root module
	root.code.WriteString(commonJS + "\n" + rootCode)
	root.types.WriteString(`export * from "./internal/component";` + "\n" + readinessTypes)
	for _, g := range groups(pkg) {
		var index module
		index.code.line("%s", commonJS)
		names := g.versions[0].TypeScript
		root.types.line("")
		root.types.comment("", "The kinds of "+g.versions[0].Group+".")
		root.types.line(`export * as %s from "./%s";`, names.Group, g.folder)
		root.code.line("\nexports.%s = {", names.Group)
		for _, version := range g.versions {
			index.export(version.TypeScript.Version, version.Name)
			root.code.line(`    get %s() { return require("./%s"); },`, version.TypeScript.Version, version.Path)
		}
		root.code.line("};")
		files = append(files, index.files(g.folder+"/index")...)
		if names.AtRoot {
			root.types.line("\n// This group has the package's name, so its versions are here too.")
			for _, version := range g.versions {
				root.export(version.TypeScript.Version, version.Path)
			}
		}
	}
	return append(files, root.files("index")...)
}

func (m *module) export(name, folder string) {
	m.code.line(`exports.%s = require("./%s");`, name, folder)
	m.types.line(`export * as %s from "./%s";`, name, folder)
}
