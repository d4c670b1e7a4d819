package terraform

import (
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/tfschema"
)

// ChartDir is the folder of the module that installs the chart.
const ChartDir = "modules/chart"

// chartOptions have a prefix, because charts have values of their own named namespace, version or timeout.
func chartOptions(releaseName string) []option {
	return slices.Concat([]option{
		{name: "helm_name", hclType: "string", hclDefault: string(text(releaseName).Bytes()), description: "The release's name."},
		{name: "helm_namespace", hclType: "string", hclDefault: `"default"`, description: "The release's namespace."},
		{name: "helm_create_namespace", hclType: "bool", hclDefault: "true", description: "Whether to create the namespace if it is missing."},
		{name: "helm_repository", hclType: "string", hclDefault: "null", description: "Another repository to install the chart from, such as a mirror."},
		{name: "helm_chart", hclType: "string", hclDefault: "null",
			description: "Another chart to install: a path, an address, or a name in helm_repository."},
		{name: "helm_version", hclType: "string", hclDefault: "null",
			description: "Another version than the one that this module's values and CRDs come from."},
		{name: "helm_repository_username", hclType: "string", hclDefault: "null", description: "The user name for the repository."},
		{name: "helm_repository_password", hclType: "string", hclDefault: "null", description: "The password for the repository.", sensitive: true},
		{name: "helm_wait", hclType: "bool", hclDefault: "true", description: "Whether to wait until the release's workloads are ready."},
		{name: "helm_wait_for_jobs", hclType: "bool", hclDefault: "false", description: "Whether to wait for its jobs as well."},
		{name: "helm_timeout", hclType: "number", hclDefault: "300", description: "How long to wait, in seconds."},
		{name: "helm_atomic", hclType: "bool", hclDefault: "false", description: "Whether to undo an install or upgrade that fails."},
		{name: "helm_disable_hooks", hclType: "bool", hclDefault: "false", description: "Whether to skip the chart's hooks."},
		{name: "helm_skip_crds", hclType: "bool", hclDefault: "false", description: "Whether to leave out the CRDs of the chart's crds/ folders."},
		{name: "helm_take_ownership", hclType: "bool", hclDefault: "false", description: "Whether to adopt objects that exist and belong to no release, or to another."},
		{name: "helm_max_history", hclType: "number", hclDefault: "0", description: "How many revisions to keep; 0 keeps all."},
		{name: "helm_adopt_release", hclType: "bool", hclDefault: "false", description: "Whether to take over a release of this name that is running, with nothing reinstalled."},
		{name: "helm_reset_values", hclType: "bool", hclDefault: "false", description: "Whether an adopted release may lose the values that are not set here."},
	}, crdOptions("helm_"), []option{
		{name: "helm_values", hclType: "list(string)", hclDefault: "[]",
			description: `The texts of values files, as in [file("values.yaml")]. They are checked, later ones win, and the inputs win over them.`},
		{name: "other_values", hclType: "any", hclDefault: "{}",
			description: "Values that the chart does not declare. They are not checked, they win over the rest, and a null among them removes a default."},
	})
}

func chartOutputs() []output {
	release := func(attributes ...string) hclwrite.Tokens {
		return reference("helm_release", append([]string{"this"}, attributes...)...)
	}
	return []output{
		{"name", "The release's name.", release("name")},
		{"namespace", "The release's namespace.", release("namespace")},
		{"chart_version", "The chart's version.", release("version")},
		{"app_version", "The version of the application in the chart.", release("metadata", "app_version")},
		{"revision", "The release's revision.", release("metadata", "revision")},
	}
}

// chartModule is the module that installs the chart.
type chartModule struct {
	pkg     *model.Package
	inputs  []*model.Field
	options []option
}

func newChartModule(pkg *model.Package) *chartModule {
	return &chartModule{pkg: pkg, options: chartOptions(pkg.Install.Name), inputs: pkg.Chart.Values.Fields}
}

func (m *chartModule) files() ([]fileset.File, error) {
	files, generation, err := chartAssets(m.pkg)
	main := completed("chart/main.tf", argument{"values", valueOf(m.inputs)}, argument{"generation", text(generation)})
	return append(files,
		hclFile(path.Join(ChartDir, "main.tf"), fixed("chart/versions.tf"), main, eachCRD(m.pkg, false)),
		hclFile(path.Join(ChartDir, "variables.tf"), variables(m.inputs, m.options, true)),
		hclFile(path.Join(ChartDir, "outputs.tf"), outputs(chartOutputs(), "crd2sdk_installed.this")),
		schemaFile(m.pkg, ChartDir, tfschema.File{Rules: rulesOf(m.pkg.Chart.Values)}),
		fileset.File{Path: path.Join(ChartDir, "README.md"), Data: m.readme()},
	), err
}
