package values

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/gen/schema"
	"github.com/crd2sdk/crd2sdk/gen/values/comments"
	"github.com/crd2sdk/crd2sdk/gen/values/usage"
	"github.com/crd2sdk/crd2sdk/gen/yamldoc"
)

// loadedChart is one use of a chart: a subchart with two aliases is loaded twice.
type loadedChart struct {
	// entries hold values.yaml, and then the values that Chart.yaml implies.
	entries   []*comments.Entry
	schemas   []*model.Field
	templates *usage.Chart
	subcharts map[string]*loadedChart
	imports   []importedValues
}

func (r *reader) load(c *chart.Chart, dir string) *loadedChart {
	loaded := &loadedChart{
		subcharts: map[string]*loadedChart{},
		templates: &usage.Chart{Dir: dir, Templates: files(c.Templates), Files: files(c.Files), Subcharts: map[string]*usage.Chart{}},
	}
	if i := slices.IndexFunc(c.Raw, func(f *common.File) bool { return f.Name == "values.yaml" }); i >= 0 {
		r.loadDefaults(loaded, dir+"/values.yaml", c.Raw[i].Data)
	}
	for _, root := range yamldoc.Parse(dir+"/values.schema.json", c.Schema, r.diags) {
		loaded.schemas = append(loaded.schemas, schema.Read(dir+"/values.schema.json", root, r.diags))
	}
	for _, d := range dependencies(c) {
		key := cmp.Or(d.Alias, d.Name)
		if key == "global" {
			continue
		}
		loaded.entries = append(loaded.entries, impliedBy(d)...)
		if d.chart != nil {
			sub := r.load(d.chart, dir+"/charts/"+d.Name)
			loaded.subcharts[key], loaded.templates.Subcharts[key] = sub, sub.templates
			loaded.imports = append(loaded.imports, imports(key, d.ImportValues)...)
		}
	}
	return loaded
}

func files(from []*common.File) []yamldoc.File {
	to := make([]yamldoc.File, len(from))
	for i, f := range from {
		to[i] = yamldoc.File{Name: f.Name, Data: f.Data}
	}
	return to
}

func (r *reader) loadDefaults(loaded *loadedChart, file string, data []byte) {
	// Helm merges the documents, and the last one wins.
	merged := &yaml.Node{Kind: yaml.MappingNode}
	for _, root := range slices.Backward(yamldoc.ParseValues(file, data, r.diags)) {
		if root.Kind == yaml.MappingNode {
			merged.Content = append(merged.Content, root.Content...)
		} else {
			r.diags.Errorf(yamldoc.Pos(file, root), "values must be a mapping")
		}
	}
	root := comments.Read(data, merged)
	loaded.entries = append(loaded.entries, root)
	walkEntries(root, func(e *comments.Entry) {
		r.positions[e] = file
		if !e.Example && strings.Contains(e.Node.Value, "{{") && strings.Contains(e.Node.Value, ".Values") {
			loaded.templates.Snippets = append(loaded.templates.Snippets, e.Node.Value)
		}
	})
}

func walkEntries(e *comments.Entry, visit func(*comments.Entry)) {
	visit(e)
	for _, child := range slices.Concat(e.Fields, e.Items) {
		walkEntries(child, visit)
	}
}

type dependency struct {
	*chart.Dependency
	// chart is nil for a dependency that has not been downloaded.
	chart *chart.Chart
}

// dependencies returns those that Chart.yaml lists, then the other charts under charts/, which Helm installs too.
func dependencies(c *chart.Chart) []dependency {
	present := slices.SortedFunc(slices.Values(c.Dependencies()), func(a, b *chart.Chart) int {
		return cmp.Or(cmp.Compare(a.Name(), b.Name()), cmp.Compare(a.Metadata.Version, b.Metadata.Version))
	})
	var found []dependency
	for _, listed := range c.Metadata.Dependencies {
		d := dependency{Dependency: listed}
		for _, sub := range present {
			if sub.Name() == listed.Name && (d.chart == nil || sub.Metadata.Version == listed.Version) {
				d.chart = sub
			}
		}
		found = append(found, d)
	}
	for _, sub := range present {
		if !slices.ContainsFunc(found, func(d dependency) bool { return d.Name == sub.Name() }) {
			found = append(found, dependency{&chart.Dependency{Name: sub.Name()}, sub})
		}
	}
	return found
}

// impliedBy returns the values that a dependency brings: its own key, its conditions and its tags.
func impliedBy(d dependency) []*comments.Entry {
	key := cmp.Or(d.Alias, d.Name)
	declare := func(path []string, kind model.Kind, description string) *comments.Entry {
		leaf := &comments.Entry{Example: true, Note: comments.Note{Description: description, Kinds: []model.Kind{kind}}}
		return nest(path, leaf)
	}
	entries := []*comments.Entry{declare([]string{key}, model.Map, fmt.Sprintf("The values of the subchart %s.", d.Name))}
	for condition := range strings.SplitSeq(d.Condition, ",") {
		if condition = strings.TrimSpace(condition); condition != "" {
			entries = append(entries, declare(strings.Split(condition, "."), model.Bool, fmt.Sprintf("Whether to install the subchart %s.", key)))
		}
	}
	for _, tag := range d.Tags {
		entries = append(entries, declare([]string{"tags", tag}, model.Bool, fmt.Sprintf("Whether to install the subcharts with the tag %s.", tag)))
	}
	return entries
}

// nest returns a document that declares a copy of leaf at path.
func nest(path []string, leaf *comments.Entry) *comments.Entry {
	copied := *leaf
	e := &copied
	for _, name := range slices.Backward(path) {
		e.Name, e.Declared = name, true
		e = &comments.Entry{Example: true, Fields: []*comments.Entry{e}}
	}
	return e
}

// importedValues is an entry of a dependency's import-values.
type importedValues struct {
	subchart      string
	child, parent []string
}

func imports(subchart string, listed []any) []importedValues {
	steps := func(path any) []string {
		text, _ := path.(string)
		return strings.FieldsFunc(text, func(c rune) bool { return c == '.' })
	}
	var found []importedValues
	for _, item := range listed {
		if pair, ok := item.(map[string]any); ok {
			found = append(found, importedValues{subchart, steps(pair["child"]), steps(pair["parent"])})
		} else {
			found = append(found, importedValues{subchart, append([]string{"exports"}, steps(item)...), nil})
		}
	}
	return found
}

// entries returns the imported defaults as documents of the parent.
func (i importedValues) entries(from *evidence) []*comments.Entry {
	for _, name := range i.child {
		if from = from.children()[name]; from == nil {
			return nil
		}
	}
	var documents []*comments.Entry
	for _, entry := range from.entries {
		documents = append(documents, nest(i.parent, entry))
	}
	return documents
}
