package golang

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/internal/core"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/prose"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Readme returns the SDK's README, around a first program.
func Readme(pkg *model.Package, options Options, program []byte) fileset.File {
	var text bytes.Buffer
	fmt.Fprintf(&text, "<!-- %s -->\n\n# %s for Pulumi Go\n\n", fileset.Marker, pkg.Name)
	fmt.Fprintf(&text, "Version %s. Its resources wait for their CRDs and webhooks, so one `pulumi up` can install the operator and use it.\n\n", pkg.Version)
	install := "go get " + pulumiModule + "@" + pulumiVersion + " " + core.GoModule + "@" + core.Version() + " # or later ones\ngo mod tidy"
	if options.OwnModule {
		install = "go get " + options.ImportPath + "@v" + pkg.Version
	}
	fmt.Fprintf(&text, "```sh\n%s\n```\n\n%s\n\n| Package | Holds |\n| --- | --- |\n", install, prose.Fenced("go", program))
	if pkg.Chart != nil {
		fmt.Fprintf(&text, "| `%s` | `New%s`, with the chart's values |\n", options.ImportPath, pkg.Chart.Component)
	}
	for _, m := range pkg.Modules {
		var kinds []string
		for _, r := range m.Resources {
			kinds = append(kinds, r.Name)
		}
		fmt.Fprintf(&text, "| `%s` | %s/%s: %s |\n", options.Import(m), m.Group, m.Version, strings.Join(kinds, ", "))
	}
	fmt.Fprintf(&text, "| `%s/readiness` | options for waiting |\n", options.ImportPath)
	text.WriteString(prose.EmbeddedChart(pkg))
	return fileset.File{Path: "README.md", Data: text.Bytes()}
}
