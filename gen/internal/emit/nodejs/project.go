package nodejs

import (
	"cmp"
	"fmt"
	"strings"

	generator "github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/prose"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/pschema"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/served"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// PackageName returns the name by which programs import the SDK.
func PackageName(pkg *model.Package, options Options) string {
	return cmp.Or(options.Package, strings.ToLower(pkg.Name))
}

type packageJSON struct {
	Comment          string            `json:"//"`
	Name             string            `json:"name"`
	Version          string            `json:"version"`
	Description      string            `json:"description"`
	Keywords         []string          `json:"keywords,omitempty"`
	License          string            `json:"license,omitempty"`
	Author           string            `json:"author,omitempty"`
	Homepage         string            `json:"homepage,omitempty"`
	Repository       *repository       `json:"repository,omitempty"`
	Type             string            `json:"type"`
	Main             string            `json:"main"`
	Types            string            `json:"types"`
	Exports          map[string]string `json:"exports"`
	PeerDependencies map[string]string `json:"peerDependencies"`
	Pulumi           served.PluginFile `json:"pulumi"`
}

type repository struct {
	Type string `json:"type"`
	URL  string `json:"url"`
}

func projectFiles(pkg *model.Package, name string, example []byte) []fileset.File {
	// Projects with the older "node" module resolution do not read exports, and find the same files by their paths.
	exports := map[string]string{".": "./index.js", "./package.json": "./package.json", "./readiness": "./readiness.js"}
	for _, g := range groups(pkg) {
		exports["./"+g.folder] = "./" + g.folder + "/index.js"
		for _, module := range g.versions {
			exports["./"+module.Path] = "./" + module.Path + "/index.js"
		}
	}
	description, about := prose.PackageSummary(pkg), pkg.About
	manifest := packageJSON{
		Comment: fileset.Marker, Name: name, Version: pkg.Version, Description: description,
		Keywords: about.Keywords, License: about.License, Author: about.Author, Homepage: about.Homepage,
		Type: "commonjs", Main: "index.js", Types: "index.d.ts", Exports: exports, Pulumi: served.Plugin,
		PeerDependencies: map[string]string{
			"@pulumi/pulumi":     generator.MinimumValidParameterizationSDKVersion,
			"@pulumi/kubernetes": "^" + pschema.ProviderVersion(),
		},
	}
	if about.Repository != "" {
		manifest.Repository = &repository{Type: "git", URL: "git+" + strings.TrimSuffix(strings.TrimRight(about.Repository, "/"), ".git") + ".git"}
	}
	return []fileset.File{
		{Path: "package.json", Data: append(toJSON(manifest), '\n')},
		{Path: ".npmignore", Data: fmt.Appendf(nil, "# %s\n.*\n*.tgz\n", fileset.Marker)},
		{Path: ".gitignore", Data: fmt.Appendf(nil, "# %s\n/node_modules/\n", fileset.Marker)},
		{Path: "README.md", Data: readme(pkg, name, example)},
	}
}

func readme(pkg *model.Package, name string, example []byte) []byte {
	var s source
	s.line("<!-- %s -->\n\n# %s\n\n%s\n", fileset.Marker, name, prose.Markdown(prose.PackageSummary(pkg)))
	s.line("```sh\nnpm install %s@%s   # or, if it is not published, its folder\n```\n", name, pkg.Version)
	s.line("%s\n\n%s\n", prose.Fenced("ts", example), prose.NeedsPlugin)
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
