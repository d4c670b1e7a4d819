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

// Workflow is a GitHub Actions workflow that bumps the SDKs of a configuration on a schedule, opens a pull request for
// each, and publishes what is merged. It asks crd2sdk for all that is in the configuration, so it holds none of that.
type Workflow struct {
	// Name tells it from the workflows of other configurations. It is as plain as an SDK's name.
	Name string
	// Generator is the version of crd2sdk that is running.
	Generator string
	// Config starts at the top of the repository, and has forward slashes.
	Config string
}

// Path returns where GitHub looks for the workflow.
func (w Workflow) Path() string { return path.Join(".github/workflows", "bump-"+w.Name+".yaml") }

// Revision returns what git calls the sources of the crd2sdk that is running, or HEAD if they are in no commit.
func (w Workflow) Revision() string {
	if !semver.IsValid(w.Generator) || strings.Contains(w.Generator, "+") {
		return "HEAD"
	} else if commit, err := module.PseudoVersionRev(w.Generator); err == nil {
		return commit
	}
	return w.Generator
}

// Text returns the workflow file.
func (w Workflow) Text() ([]byte, error) {
	parsed, err := template.New("").Delims("<%", "%>").Funcs(template.FuncMap{"literal": literal}).Parse(workflowText)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = parsed.Execute(&text, w)
	return text.Bytes(), err
}

// literal returns text as a YAML string in which GitHub finds no expression to run.
func literal(text string) string {
	if strings.Contains(text, "${{") {
		text = "${{ '" + strings.ReplaceAll(text, "'", "''") + "' }}"
	}
	return strconv.Quote(text)
}
