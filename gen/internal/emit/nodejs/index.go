package nodejs

import (
	"path"
	"strings"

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
		root.line(`import * as %s from "./%s";`, module.TypeScript.Namespace, module.Path)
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
			version := module.TypeScript.Version
			index.line(`export * as %s from "./%s";`, version, module.Name)
			members = append(members, module.TypeScript.Namespace+" as "+version)
			getters = append(getters, "    get "+version+`() { return require("./`+module.Path+`"); },`)
		}
		files = append(files, typeScriptFile(g.folder+"/index.ts", index.Bytes()))

		names := g.versions[0].TypeScript
		root.line("")
		root.comment("", "The kinds of "+g.versions[0].Group+".")
		root.line("export declare namespace %s {\n    export { %s };\n}", names.Group, strings.Join(members, ", "))
		root.line("exports.%s = {\n%s\n};", names.Group, strings.Join(getters, "\n"))
		if names.AtRoot {
			root.line("\n// This group has the package's name, so its versions are here too.")
			root.line("export { %s };", strings.Join(members, ", "))
		}
	}
	return append(files, typeScriptFile("index.ts", root.Bytes()))
}
