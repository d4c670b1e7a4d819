// Package values works out the types of a Helm chart's values. Few charts have a schema, and most schemas say little,
// so it weighs all the evidence for each path: the schema, the default, comments (package comments), what templates
// do with the value (package usage), and last its name. Start at [Read].
package values

import (
	"cmp"
	"maps"
	"slices"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/source"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/subcharts"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/usage"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/values/comments"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Read returns an Object with the top-level values of a chart, those of its subcharts included. analysis waits for
// the result of [usage.Trace] on the same tree. No $ref is followed to a private file.
func Read(tree *subcharts.Node, analysis func() *usage.Analysis, private []source.PrivateFile, fetch Fetch, diags *diag.List) *model.Type {
	r := &reader{diags: diags, private: private, fetch: fetch, coreTypes: map[string]*model.Type{}, positions: map[*comments.Entry]string{},
		defaults: map[*usage.Value][]*comments.Entry{}, recursions: recursions{map[*model.Type]*model.Type{}, map[*model.Type]*model.Type{}}}
	loaded, uses := r.load(tree), analysis().Values
	root := r.assemble(loaded, uses)
	r.indexDefaults(uses, root.entries)
	t := r.object(root, nil)
	r.finishRecursions()
	t.Open, t.Pos = false, diag.Pos{File: tree.Dir + "/values.yaml"}
	return t
}

type reader struct {
	diags     *diag.List
	private   []source.PrivateFile
	fetch     Fetch
	coreTypes map[string]*model.Type
	// positions holds the file of each entry.
	positions map[*comments.Entry]string
	// defaults has the default of each value that templates name. In `a | default b`, that of b is evidence for a.
	defaults map[*usage.Value][]*comments.Entry
	// global is what the chart and all its subcharts share.
	global *evidence
	recursions
}

// assemble joins the evidence of a chart and all its subcharts.
func (r *reader) assemble(loaded *loadedChart, uses *usage.Value) *evidence {
	r.global = &evidence{name: "global", uses: []*usage.Value{uses.Fields["global"]}}
	return r.assembleChart(loaded, uses, &evidence{})
}

// assembleChart adds a chart's own evidence to what its parents say of it, and returns the sum.
func (r *reader) assembleChart(loaded *loadedChart, uses *usage.Value, e *evidence) *evidence {
	e.uses = append(e.uses, uses)
	e.entries = append(e.entries, loaded.entries...)
	e.schemas = append(e.schemas, loaded.schemas...)
	e.entries = append(e.entries, hoisted(uses, loaded.entries)...)
	if global := e.children()["global"]; global != nil {
		r.global.entries = append(r.global.entries, global.entries...)
		r.global.schemas = append(r.global.schemas, global.schemas...)
	}
	e.subcharts = map[string]*evidence{}
	for _, key := range slices.Sorted(maps.Keys(loaded.subcharts)) {
		given := cmp.Or(e.children()[key], &evidence{})
		e.subcharts[key] = r.assembleChart(loaded.subcharts[key], uses.Fields[key],
			&evidence{name: key, entries: given.entries, schemas: given.schemas})
		r.indexDefaults(uses.Fields[key], e.subcharts[key].entries)
	}
	for _, imported := range loaded.imports {
		e.entries = append(e.entries, imported.entries(e.subcharts[imported.subchart])...)
	}
	return e
}

// hoisted returns the defaults that a chart keeps under a key of their own and merges into its top-level values.
func hoisted(root *usage.Value, entries []*comments.Entry) []*comments.Entry {
	var found []*comments.Entry
	for _, entry := range entries {
		for _, field := range entry.Fields {
			if !field.Example && slices.Contains(root.Peers, root.Fields[field.Name]) {
				found = append(found, field)
			}
		}
	}
	return found
}

func (r *reader) indexDefaults(use *usage.Value, entries []*comments.Entry) {
	for _, entry := range entries {
		for _, field := range entry.Fields {
			if child := use.Fields[field.Name]; child != nil && !field.Example {
				r.defaults[child] = append(r.defaults[child], field)
				r.indexDefaults(child, []*comments.Entry{field})
			}
		}
	}
}
