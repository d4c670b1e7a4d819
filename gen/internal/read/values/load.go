package values

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/crd2sdk/crd2sdk/gen/internal/read/subcharts"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/values/comments"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// loadedChart is what the files of one node of the subchart tree say about its values.
type loadedChart struct {
	// entries hold values.yaml, and then the values that Chart.yaml implies.
	entries   []*comments.Entry
	schemas   []*model.Field
	subcharts map[string]*loadedChart
	imports   []importedValues
}

func (r *reader) load(node *subcharts.Node) *loadedChart {
	c, loaded := node.Chart, &loadedChart{subcharts: map[string]*loadedChart{}}
	if i := slices.IndexFunc(c.Raw, func(f *common.File) bool { return f.Name == "values.yaml" }); i >= 0 {
		r.loadDefaults(loaded, node.Dir+"/values.yaml", c.Raw[i].Data)
	}
	loaded.schemas = r.readSchema(node)
	for _, requirement := range c.Metadata.Dependencies {
		loaded.entries = append(loaded.entries, impliedBy(requirement)...)
	}
	for _, sub := range node.Subcharts {
		if sub.Key() == "global" {
			continue
		}
		loaded.subcharts[sub.Key()] = r.load(sub)
		if sub.Requirement == nil {
			loaded.entries = append(loaded.entries, impliedBy(&chart.Dependency{Name: sub.Key()})...)
		} else {
			loaded.imports = append(loaded.imports, imports(sub.Key(), sub.Requirement.ImportValues)...)
		}
	}
	return loaded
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
	walkEntries(root, func(e *comments.Entry) { r.positions[e] = file })
}

func walkEntries(e *comments.Entry, visit func(*comments.Entry)) {
	visit(e)
	for _, child := range slices.Concat(e.Fields, e.Items) {
		walkEntries(child, visit)
	}
}

// impliedBy returns the values that a dependency brings: its own key, its conditions and its tags.
func impliedBy(d *chart.Dependency) []*comments.Entry {
	key := cmp.Or(d.Alias, d.Name)
	declare := func(path []string, kind model.Kind, description string) *comments.Entry {
		leaf := &comments.Entry{Example: true, Note: comments.Note{Description: description, Kinds: []model.Kind{kind}}}
		return nest(path, leaf)
	}
	entries := []*comments.Entry{declare([]string{key}, model.Map, fmt.Sprintf("The values of the subchart %s.", d.Name))}
	for _, condition := range subcharts.Conditions(d) {
		entries = append(entries, declare(condition, model.Bool, fmt.Sprintf("Whether to install the subchart %s.", key)))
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
