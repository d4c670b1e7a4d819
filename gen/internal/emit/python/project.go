package python

import (
	"encoding/base64"
	"encoding/json"
	"io/fs"
	"net/mail"
	"strings"

	"github.com/blang/semver"
	generator "github.com/pulumi/pulumi/pkg/v3/codegen/python"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/prose"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/pschema"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/served"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/plugin/parameter"
	"github.com/crd2sdk/crd2sdk/templates/go/notready"
	"github.com/crd2sdk/crd2sdk/templates/python"
)

// runtimeFiles are the fixed client, and the data that it and Pulumi read.
func runtimeFiles(pkg *model.Package, name string) ([]fileset.File, error) {
	sdk := served.ForClient(pkg)
	small, withAssets, err := sdk.ClientParameters()
	if err != nil {
		return nil, err
	}
	var data source
	for _, constant := range [][2]string{
		{"PLUGIN", parameter.Plugin}, {"PLUGIN_VERSION", parameter.PluginVersion}, {"PLUGIN_URL", parameter.DownloadURL},
		{"PACKAGE", sdk.Name}, {"VERSION", pkg.Version}, {"PARAMETER", base64.StdEncoding.EncodeToString(small)},
		{"HOOK_NAME", served.HookPrefix + name}, {"DEADLINE_KEY", served.DeadlineKey}, {"DEFAULT_DEADLINE", notready.Pace().Deadline.String()},
	} {
		data.line("%s = %s", constant[0], Quote(constant[1]))
	}
	plugin, err := json.MarshalIndent(served.Plugin, "", "  ")
	if err != nil {
		return nil, err
	}
	files := []fileset.File{
		data.file("_data.py"), markedFile("_assets.py", []byte(`ASSETS = "`+base64.StdEncoding.EncodeToString(withAssets)+"\"\n")),
		markedFile("py.typed", nil), {Path: "pulumi-plugin.json", Data: append(plugin, '\n')},
	}
	err = fs.WalkDir(python.Files, python.Root, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := python.Files.ReadFile(file)
		files = append(files, markedFile(strings.TrimPrefix(file, python.Root+"/"), data))
		return err
	})
	return files, err
}

// pyproject builds with flit, which leaves no folder behind whose stale files a later install would pick up.
const pyproject = `[build-system]
requires = ["flit_core>=3.12,<5"]
build-backend = "flit_core.buildapi"

[project]
name = %s
version = %s
description = %s
readme = "README.md"
requires-python = ">=3.10"
dependencies = ["pulumi%s", "pulumi-kubernetes>=%s,<5.0.0"]`

func projectFiles(pkg *model.Package, name string, example []byte) ([]fileset.File, error) {
	version, err := semver.Parse(pkg.Version)
	if err != nil {
		return nil, err
	}
	var project source
	project.line(pyproject, Quote(name), Quote(generator.PypiVersion(version)), tomlString(prose.PackageSummary(pkg)),
		generator.MinimumValidParameterizationSDKVersion, pschema.ProviderVersion())
	project.about(pkg.About)

	var readme source
	readme.line("<!-- %s -->\n\n# %s\n\n%s\n", fileset.Marker, prose.Markdown(name), prose.Markdown(prose.PackageSummary(pkg)))
	readme.line("```sh\npip install %s==%s   # or, if it is not published, its folder\n```\n", name, generator.PypiVersion(version))
	readme.line("%s\n\n%s\n\n| Import | Has |\n| --- | --- |", prose.Fenced("python", example), prose.NeedsPlugin)
	if pkg.Chart != nil {
		readme.line("| `%s` | `%s`, which installs the chart |", name, pkg.Chart.Component)
	}
	for _, module := range pkg.Modules {
		var classes string
		for _, r := range module.Resources {
			classes += " `" + r.Name + "`"
		}
		readme.line("| `%s.%s` |%s |", name, strings.ReplaceAll(Folder(module), "/", "."), classes)
	}
	readme.line("| `%s.readiness` | options for waiting, and `NULL` |", name)
	readme.WriteString(prose.EmbeddedChart(pkg))
	return []fileset.File{
		project.file("pyproject.toml"), markedFile(".gitignore", []byte("__pycache__/\n/dist/\n")), {Path: "README.md", Data: readme.Bytes()},
	}, nil
}

// about goes on with the table [project].
func (s *source) about(about model.About) {
	if about.License != "" {
		s.line("license = %s", tomlString(about.License))
	}
	// npm's form of an author has the address too, which has a key of its own here.
	if person, err := mail.ParseAddress(about.Author); err == nil && person.Name != "" {
		s.line("authors = [{ name = %s, email = %s }]", tomlString(person.Name), tomlString(person.Address))
	} else if about.Author != "" {
		s.line("authors = [{ name = %s }]", tomlString(about.Author))
	}
	var keywords []string
	for _, keyword := range about.Keywords {
		keywords = append(keywords, tomlString(keyword))
	}
	if len(keywords) > 0 {
		s.line("keywords = [%s]", strings.Join(keywords, ", "))
	}
	for _, link := range [][2]string{{"Homepage", about.Homepage}, {"Repository", about.Repository}} {
		if link[1] != "" {
			s.line("urls.%s = %s", link[0], tomlString(link[1]))
		}
	}
}

// tomlString uses JSON's escapes, which TOML has too. Python's and Go's have more.
func tomlString(text string) string {
	quoted, _ := json.Marshal(text) // Text always has a JSON form.
	return strings.ReplaceAll(string(quoted), "\x7f", `\u007f`)
}
