package release

import (
	"bytes"
	_ "embed" // For the workflow's text.
	"path"
	"strconv"
	"strings"
	"text/template"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

//go:embed workflow.yaml.tmpl
var workflowText string

// Workflow is a GitHub Actions workflow that bumps an SDK on a schedule, builds it and opens a pull request.
// Its paths start at the top of the repository, and have forward slashes.
type Workflow struct {
	// Name is the SDK's name.
	Name string
	// Generator is the version of crd2sdk that is running.
	Generator string
	Config    string
	// GoDir is the Go SDK to build, if any.
	GoDir string
}

// Path returns where GitHub looks for the workflow.
func (w Workflow) Path() string { return path.Join(".github/workflows", "bump-"+w.Name+".yaml") }

// Text returns the workflow file.
func (w Workflow) Text() ([]byte, error) {
	// Only a release is sure to be there to install.
	if !semver.IsValid(w.Generator) || module.IsPseudoVersion(w.Generator) || strings.Contains(w.Generator, "+") {
		w.Generator = "latest"
	}
	parsed, err := template.New("").Delims("<%", "%>").Funcs(template.FuncMap{"quote": strconv.Quote}).Parse(workflowText)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = parsed.Execute(&text, w)
	return text.Bytes(), err
}
