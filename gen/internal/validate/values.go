package validate

import (
	"bytes"
	"cmp"
	"slices"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"
	helm "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/strvals"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/convert"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/values"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// Chart is what values files are held to.
type Chart struct {
	// Helm is never modified, and Display names it in messages.
	Helm    *helm.Chart
	Display string
	// Keys are the chart's top-level values.
	Keys []string
	// Base lies under every values file, and Set over it, as with Helm's -f and --set.
	Base []yamldoc.File
	Set  []string
	// Typed returns what in a file does not fit the inferred types.
	Typed func(yamldoc.File) ([]convert.Finding, error)
	// Render, if set, returns what the templates ask for beyond a file's values.
	Render func(yamldoc.File) ([]model.Demand, error)
	// Fetch gets a schema that the chart's own refers to.
	Fetch values.Fetch

	// Helm's functions share a chart's values between calls, so one file is checked at a time.
	mu       sync.Mutex
	compiled map[string]*jsonschema.Schema
}

func (c *Chart) hasKeyOf(documents []*yaml.Node) bool {
	return slices.ContainsFunc(documents, func(document *yaml.Node) bool {
		return slices.ContainsFunc(c.Keys, func(key string) bool { return yamldoc.Get(document, key) != nil })
	})
}

// checkBase checks the base by itself, unless it has been checked under a file.
func (c *Chart) checkBase(report *Report) error {
	checked := report.ValuesFiles > 0
	if report.ValuesFiles += len(c.Base); checked || len(c.Base) == 0 {
		return nil
	}
	return c.checkLayers(c.Base, report)
}

func (c *Chart) check(file yamldoc.File, report *Report) error {
	if !slices.ContainsFunc(c.Base, func(base yamldoc.File) bool { return bytes.Equal(base.Data, file.Data) }) {
		report.ValuesFiles++
		if err := c.checkLayers(append(slices.Clip(c.Base), file), report); err != nil {
			return err
		}
	}
	if c.Render == nil || slices.ContainsFunc(report.Findings, func(f Finding) bool { return f.File == file.Name && f.Severity == Error }) {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	demands, err := c.Render(file)
	for _, demand := range demands {
		_, _, path := locate(nil, demand.Path)
		report.add(diag.Pos{File: file.Name, Line: 1}, Finding{Severity: Error, Path: path, Message: "the chart does not render: " + demand.Reason})
	}
	return err
}

// layer is one document of a values file.
type layer struct {
	file string
	root *yaml.Node
}

// checkLayers checks each file against the types, and all of them merged against the chart's schema.
func (c *Chart) checkLayers(files []yamldoc.File, report *Report) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	var (
		layers []layer
		typed  [][]string
	)
	merged := table{}
	for _, file := range files {
		var diags diag.List
		for _, root := range yamldoc.ParseValues(file.Name, file.Data, &diags) {
			if layers = append(layers, layer{file.Name, root}); root.Kind != yaml.MappingNode {
				diags.Errorf(yamldoc.Pos(file.Name, root), "a values file must hold a mapping")
			}
		}
		own, err := loader.LoadValues(bytes.NewReader(yamldoc.UTF8(file.Data)))
		if err != nil && diags.Err() == nil {
			diags.Errorf(diag.Pos{File: file.Name, Line: 1}, "Helm cannot read this file: %v", err)
		}
		if err := diags.Err(); err != nil {
			report.addErrors(err)
			return nil
		}
		for _, warning := range diags.Warnings() {
			report.add(warning.Pos, Finding{Severity: Warning, Message: warning.Message})
		}
		merged = loader.MergeMaps(merged, own)
		findings, err := c.Typed(file)
		if err != nil {
			return err
		}
		for _, f := range findings {
			_, path := place(layers, f.Path)
			report.add(f.Pos, Finding{Severity: Error, Path: path, Message: f.Reason, Suggestion: f.Suggestion})
			typed = append(typed, f.Path)
		}
	}
	for _, set := range c.Set {
		_ = strvals.ParseInto(set, merged) // Reading the chart has reported one that is malformed.
	}
	violations, err := c.violations(merged)
	for _, v := range violations {
		// The types say the same better, and report a missing field at its object.
		isKnown := func(path []string) bool {
			return slices.Equal(path, v.path) || v.missing && slices.Equal(path, v.path[:len(v.path)-1])
		}
		if !slices.ContainsFunc(typed, isKnown) {
			pos, path := place(layers, v.path)
			pos = cmp.Or(pos, diag.Pos{File: files[len(files)-1].Name, Line: 1})
			report.add(pos, Finding{Severity: Error, Path: path, Message: v.message})
		}
	}
	return err
}

// place returns where the last layer that has the most of a path has it, and the path as text.
func place(layers []layer, path []string) (pos diag.Pos, text string) {
	_, _, text = locate(nil, path)
	most := 0
	for _, l := range layers {
		if at, steps, spelled := locate(l.root, path); steps >= most {
			pos, most, text = yamldoc.Pos(l.file, at), steps, spelled
		}
	}
	return pos, text
}
