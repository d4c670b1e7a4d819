package nodejs

import (
	"cmp"
	"fmt"
	"strings"

	generator "github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/prose"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/pschema"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// buildFolder takes the compiler's output. No group's folder has such a name.
const buildFolder = "_build"

// PackageName returns the name by which programs import the SDK.
func PackageName(pkg *model.Package, options Options) string {
	return cmp.Or(options.Package, strings.ToLower(pkg.Name))
}

type packageJSON struct {
	Comment          string                         `json:"//"`
	Name             string                         `json:"name"`
	Version          string                         `json:"version"`
	Description      string                         `json:"description"`
	Type             string                         `json:"type"`
	Main             string                         `json:"main"`
	Types            string                         `json:"types"`
	Exports          map[string]string              `json:"exports"`
	TypesVersions    map[string]map[string][]string `json:"typesVersions"`
	Files            []string                       `json:"files"`
	Scripts          map[string]string              `json:"scripts"`
	Dependencies     map[string]string              `json:"dependencies"`
	PeerDependencies map[string]string              `json:"peerDependencies"`
	DevDependencies  map[string]string              `json:"devDependencies"`
}

func projectFiles(pkg *model.Package, name string) []fileset.File {
	entries := map[string]string{"readiness": "readiness"}
	for _, g := range groups(pkg) {
		entries[g.folder] = g.folder + "/index"
		for _, module := range g.versions {
			entries[module.Path] = module.Path + "/index"
		}
	}
	exports := map[string]string{".": "./" + buildFolder + "/index.js", "./package.json": "./package.json"}
	// Projects with the older "node" module resolution, as Pulumi's templates made them, do not read exports.
	declarations := map[string][]string{}
	for entry, file := range entries {
		exports["./"+entry] = "./" + buildFolder + "/" + file + ".js"
		declarations[entry] = []string{buildFolder + "/" + file + ".d.ts"}
	}
	description := "A typed Pulumi SDK for " + pkg.Name + ", whose resources wait until their operator is ready."
	manifest := packageJSON{
		Comment: fileset.Marker, Name: name, Version: pkg.Version, Description: description,
		Type: "commonjs", Main: buildFolder + "/index.js", Types: buildFolder + "/index.d.ts",
		Exports: exports, TypesVersions: map[string]map[string][]string{"*": declarations},
		Files:   []string{buildFolder},
		Scripts: map[string]string{"build": "tsc", "prepare": "tsc"},
		// Pulumi depends on both, so they add nothing to an install.
		Dependencies: map[string]string{"js-yaml": "^4.1.0", "semver": "^7.5.2"},
		PeerDependencies: map[string]string{
			"@pulumi/pulumi":     generator.MinimumValidSDKVersion,
			"@pulumi/kubernetes": "^" + pschema.ProviderVersion(),
		},
		DevDependencies: map[string]string{"typescript": "^5.9.0", "@types/node": "^22.0.0"},
	}
	return []fileset.File{
		{Path: "package.json", Data: append(toJSON(manifest), '\n')},
		typeScriptFile("tsconfig.json", fmt.Appendf(nil, tsconfig, buildFolder)),
		{Path: ".gitignore", Data: fmt.Appendf(nil, "# %s\n/%s/\n/node_modules/\n", fileset.Marker, buildFolder)},
		{Path: "README.md", Data: readme(pkg, name, description)},
	}
}

const tsconfig = `{
    "compilerOptions": {
        "outDir": %q,
        "rootDir": ".",
        "declaration": true,
        "target": "ES2022",
        "lib": ["ES2022"],
        "module": "node16",
        "types": ["node"],
        "strict": true,
        "skipLibCheck": true
    }
}
`

func readme(pkg *model.Package, name, description string) []byte {
	var s source
	s.line("<!-- %s -->\n\n# %s\n\n%s\n", fileset.Marker, name, description)
	s.line("Build it with `npm install`, then `npm pack` or `npm publish`.\n")
	s.line("| Import | Has |\n| --- | --- |")
	if pkg.Chart != nil {
		s.line("| `%s` | `%s`, which installs the chart |", name, pkg.Chart.Component)
	}
	for _, module := range pkg.Modules {
		var classes string
		for _, r := range module.Resources {
			classes += " `" + r.Name + "`"
		}
		s.line("| `%s/%s` |%s |", name, module.Path, classes)
	}
	s.line("| `%s/readiness` | options for waiting |", name)
	s.WriteString(prose.EmbeddedChart(pkg))
	return s.Bytes()
}
