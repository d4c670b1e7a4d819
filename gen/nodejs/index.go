package nodejs

import (
	"path"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/gen/pschema"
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

// Member returns the way from the package's root to a module, such as "acme.v1".
func Member(module *model.Module) string {
	folder, version := path.Split(module.Path)
	return Identifier(strings.TrimSuffix(folder, "/")) + "." + Identifier(version)
}

// indexFiles are the entry points of the package and of each group.
func indexFiles(pkg *model.Package) (files []fileset.File) {
	var root source
	for _, module := range pkg.Modules {
		root.line(`import * as %s from "./%s";`, pschema.Namespace(module), module.Path)
	}
	root.line("")
	root.line(`export * from "./internal/component";`)
	root.line(`export { otherFields } from "./internal/fields";`)
	root.line(`export * as readiness from "./readiness";`)
	root.line("\n// A group's namespace is only declared, so the compiler drops its imports. Its value loads them on first use.")
	for _, g := range groups(pkg) {
		var index source
		var members, getters []string
		for _, module := range g.versions {
			version := Identifier(path.Base(module.Path))
			index.line(`export * as %s from "./%s";`, version, path.Base(module.Path))
			members = append(members, pschema.Namespace(module)+" as "+version)
			getters = append(getters, "    get "+version+`() { return require("./`+module.Path+`"); },`)
		}
		files = append(files, typeScriptFile(g.folder+"/index.ts", index.Bytes()))

		root.line("")
		root.comment("", "The kinds of "+g.versions[0].Group+".")
		root.line("export declare namespace %s {\n    export { %s };\n}", Identifier(g.folder), strings.Join(members, ", "))
		root.line("exports.%s = {\n%s\n};", Identifier(g.folder), strings.Join(getters, "\n"))
		if g.folder == pkg.Root.Name {
			root.line("\n// This group has the package's name, so its versions are here too.")
			root.line(`export * from "./%s/index";`, g.folder)
		}
	}
	return append(files, typeScriptFile("index.ts", root.Bytes()))
}
