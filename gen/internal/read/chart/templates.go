package chart

import (
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	helm "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/crd2sdk/crd2sdk/gen/internal/read/subcharts"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/usage"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// template is a template that renders CRDs, or looks as if other values would make it.
type template struct {
	*usage.Template
	// path is Helm's name for it.
	path string
	// reads are the values that it names.
	reads []model.ValuePath
	// when are conditions without which it renders no CRD: those of its chart, and then its own.
	when []model.Condition
}

// findTemplates lists the templates that have to do with CRDs. asked is the rendering with the values of this run.
func (p *prober) findTemplates(asked *rendering) {
	holdsCRD := map[*common.File]bool{}
	for _, node := range p.tree.All() {
		for _, file := range node.Chart.Files {
			holdsCRD[file] = !strings.HasPrefix(file.Name, "crds/") && path.Ext(file.Name) != ".md" && declaresCRD(string(file.Data))
		}
	}
	for _, node := range p.tree.All() {
		for _, analysed := range slices.Backward(p.analysis().Templates) {
			if analysed.Chart != node {
				continue
			}
			t := &template{Template: analysed, path: path.Join(node.Chart.ChartFullPath(), analysed.File.Name)}
			isSwitch := func(path model.ValuePath) bool {
				// A user's table is merged with the default one, so it alone does not tell.
				_, isTable := p.defaultIn(node, path).(table)
				return !isTable
			}
			spellsCRD, when := t.Writes(declaresCRD, false, isSwitch)
			// A template that renders something else from such a file, as a ConfigMap does, installs no CRD.
			readsCRD := len(asked.documents[t.path]) == 0 && slices.ContainsFunc(t.Files(), func(f *common.File) bool { return holdsCRD[f] })
			if !spellsCRD && !readsCRD && len(asked.crds(t.path)) == 0 && !declaresCRD(string(t.File.Data)) {
				continue
			}
			if !spellsCRD || len(t.Files()) > 0 {
				_, when = t.Writes(func(text string) bool { return strings.Contains(text, crdKind) }, true, isSwitch)
			}
			t.reads, t.when = distinct(t.Reads()), slices.Concat(p.enabledWhen(node), p.withDefaults(node, when))
			p.templates = append(p.templates, t)
		}
	}
}

// defaultIn returns a value's default as the templates of one chart see it. A subchart can add globals of its own.
func (p *prober) defaultIn(node *subcharts.Node, path model.ValuePath) any {
	if path[0] == "global" {
		path = below(node.Prefix, path...)
	}
	value, _ := lookup(p.defaults, path)
	return value
}

// withDefaults returns conditions with the Default of each switch set.
func (p *prober) withDefaults(node *subcharts.Node, conditions []model.Condition) (all []model.Condition) {
	for _, condition := range conditions {
		condition = slices.Clone(condition)
		for i, s := range condition {
			condition[i].Default = truthy(p.defaultIn(node, s.Path)) != s.Negated
		}
		all = append(all, condition)
	}
	return all
}

// enabledWhen returns what enables a subchart and those above it, the outermost first.
func (p *prober) enabledWhen(node *subcharts.Node) []model.Condition {
	if node.Parent == nil {
		return nil
	}
	above := p.enabledWhen(node.Parent)
	if node.Requirement == nil {
		return above
	}
	var paths []model.ValuePath
	for _, path := range subcharts.Conditions(node.Requirement) {
		paths = append(paths, below(node.Parent.Prefix, path...))
	}
	conditions, decided := len(paths), false
	for _, tag := range node.Requirement.Tags {
		paths = append(paths, model.ValuePath{"tags", tag})
	}
	var condition model.Condition
	for i, path := range paths {
		value, _ := lookup(p.defaults, path)
		on, isBool := value.(bool)
		condition = append(condition, model.Switch{Path: path, Default: on})
		// The first condition that has a value hides the later ones, and the tags.
		if decided = decided || isBool; isBool && i < conditions {
			break
		}
	}
	if len(condition) == 0 {
		return above
	}
	// With no value at all, Helm installs the subchart.
	condition[0].Default = condition[0].Default || !decided
	return append(above, condition)
}

// folderCRDs returns the CRDs in one chart's own crds/ folder.
func folderCRDs(node *subcharts.Node) (definitions []document) {
	for _, file := range folderFiles(node.Chart) {
		definitions = append(definitions, onlyCRDs(split(node.Dir+"/"+file.Name, string(yamldoc.UTF8(file.Data))))...)
	}
	return definitions
}

// folderFiles returns the files that Helm takes from a chart's own crds/ folder.
func folderFiles(c *helm.Chart) (files []*common.File) {
	own := *c
	own.SetDependencies()
	for _, object := range own.CRDObjects() {
		files = append(files, object.File)
	}
	return files
}
