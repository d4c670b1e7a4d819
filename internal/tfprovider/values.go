package tfprovider

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"strings"

	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
	"github.com/crd2sdk/crd2sdk/templates/go/decide"
)

// chartValues are what an install gives its chart.
type chartValues struct {
	// layers are for helm_release, weakest first, and merged is what Helm makes of them.
	layers []any
	merged decide.Tree
}

func readValues(block attributes, module *module, plan *decide.Plan) (*chartValues, error) {
	var (
		checked any = fields{}
		diags   diag.List
	)
	if !block["values_yaml"].IsKnown() {
		checked = decide.Unknown
	}
	for i, item := range itemsOf(block["values_yaml"]) {
		checked = merge(checked, parseValues(fmt.Sprintf("helm_values[%d]", i), plain(item), &diags))
	}
	checked = merge(checked, sent(plain(block["values"])))
	other := plain(block["other_values"])
	if _, isObject := other.(fields); other == nil {
		other = fields{}
	} else if !isObject && other != decide.Unknown {
		diags.Add(errors.New("other_values must be an object"))
	}
	if err := diags.Err(); err != nil {
		return nil, err
	}
	v, user := &chartValues{merged: decide.Tree{Root: fields{}}}, decide.Tree{Root: merge(checked, other)}
	if problems := module.Rules.Check(decide.Tree{Root: checked}, user); len(problems) > 0 {
		return nil, fmt.Errorf("  %s\nA value that the chart takes all the same can go in other_values", strings.Join(problems, "\n  "))
	}
	for _, added := range plan.Additions(user) {
		v.layers = append(v.layers, added.Root)
	}
	v.layers = append(v.layers, checked, other)
	for _, layer := range v.layers {
		v.merged.Root = merge(v.merged.Root, layer)
	}
	return v, nil
}

func parseValues(name string, text any, diags *diag.List) any {
	if text == decide.Unknown {
		return text
	}
	source, _ := text.(string)
	// This reader's errors have a line and quote nothing, unlike Helm's.
	yamldoc.ParseValues(name, []byte(source), diags)
	values, err := loader.LoadValues(bytes.NewReader(yamldoc.UTF8([]byte(source))))
	if err != nil && diags.Err() == nil {
		diags.Errorf(diag.Pos{File: name}, "this must be the text of a values file, such as file(\"values.yaml\")")
	}
	return values
}

// merge lays one value over another, as Helm does. Nothing is known of an object over an unknown.
func merge(base, over any) any {
	entries, isObject := over.(fields)
	under, hasEntries := base.(fields)
	if isObject && base == decide.Unknown {
		return base
	} else if !isObject || !hasEntries {
		return over
	}
	merged := fields{}
	maps.Copy(merged, under)
	for key, entry := range entries {
		merged[key] = merge(merged[key], entry)
	}
	return merged
}

// forHelm returns a copy, with text for each unknown and with the numbers that Helm would read.
func (v *chartValues) forHelm() fields {
	known := mapLeaves(v.merged.Root, func(leaf any) any {
		if leaf == decide.Unknown {
			return "unknown"
		}
		return leaf
	})
	values, _ := loader.LoadValues(bytes.NewReader(encode(known))) // JSON is YAML.
	return values
}
