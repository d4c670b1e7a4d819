package nodejs

import (
	"path"
	"slices"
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
func Member(pkg *model.Package, module *model.Module) string {
	if folder := path.Dir(module.Path); !isNamesake(pkg, folder) {
		return Identifier(folder) + "." + Identifier(module.Name)
	}
	return Identifier(module.Name)
}

// isNamesake says whether a group has the package's name. The root then has its versions too, unless that could hide a group.
func isNamesake(pkg *model.Package, folder string) bool {
	return folder == pkg.Root.Name && !slices.ContainsFunc(pkg.Modules, func(version *model.Module) bool {
		return slices.ContainsFunc(pkg.Modules, func(m *model.Module) bool { return path.Dir(m.Path) == version.Name })
	})
}

const lazyReadiness = `
/** Tunes how this SDK's resources wait for their operator. */
export declare namespace readiness {
    export type Options = readiness_.Options;
    export type Settings = readiness_.Settings;
    export const gate: typeof readiness_.gate;
    export const installedBy: typeof readiness_.installedBy;
    export const setDeadline: typeof readiness_.setDeadline;
}
exports.readiness = {
    get gate() { return require("./readiness").gate; },
    get installedBy() { return require("./readiness").installedBy; },
    get setDeadline() { return require("./readiness").setDeadline; },
};
`

// indexFiles are the entry points of the package and of each group.
func indexFiles(pkg *model.Package) (files []fileset.File) {
	var root source
	for _, module := range pkg.Modules {
		root.line(`import * as %s from "./%s";`, pschema.Namespace(module), module.Path)
	}
	root.line(`import * as readiness_ from "./readiness";`)
	root.line("")
	root.line(`export * from "./internal/component";`)
	root.line(`export { otherFields } from "./internal/base";`)
	root.line("\n// These namespaces are only declared, so the compiler drops their imports. Their values load them on first use.")
	root.WriteString(lazyReadiness)
	for _, g := range groups(pkg) {
		var index source
		var members, getters []string
		for _, module := range g.versions {
			version := Identifier(module.Name)
			index.line(`export * as %s from "./%s";`, version, module.Name)
			members = append(members, pschema.Namespace(module)+" as "+version)
			getters = append(getters, "    get "+version+`() { return require("./`+module.Path+`"); },`)
		}
		files = append(files, typeScriptFile(g.folder+"/index.ts", index.Bytes()))

		root.line("")
		root.comment("", "The kinds of "+g.versions[0].Group+".")
		root.line("export declare namespace %s {\n    export { %s };\n}", Identifier(g.folder), strings.Join(members, ", "))
		root.line("exports.%s = {\n%s\n};", Identifier(g.folder), strings.Join(getters, "\n"))
		if isNamesake(pkg, g.folder) {
			root.line("\n// This group has the package's name, so its versions are here too.")
			root.line("export { %s };", strings.Join(members, ", "))
		}
	}
	return append(files, typeScriptFile("index.ts", root.Bytes()))
}
