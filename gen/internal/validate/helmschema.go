package validate

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"
	schemakind "github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"helm.sh/helm/v4/pkg/chart/common/util"
	helm "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/subcharts"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// table is chart values, in the form that Helm takes.
type table = map[string]any

// violation is a value that a chart's schema refuses. Its message quotes no text of the value, which may be a password.
type violation struct {
	path    []string
	message string
	// missing means that the path's last key is required.
	missing bool
}

// violations takes Helm's steps with Helm's schema library. Helm's own function returns only text, and downloads.
func (c *Chart) violations(values table) ([]violation, error) {
	chart := subcharts.Clone(c.Helm)
	if err := chartutil.ProcessDependencies(chart, values); err != nil {
		return []violation{{message: err.Error()}}, nil
	}
	all, err := util.CoalesceValues(chart, values)
	if err != nil {
		return []violation{{message: err.Error()}}, nil
	}
	return c.violationsIn(chart, all, nil)
}

func (c *Chart) violationsIn(chart *helm.Chart, values table, prefix []string) (found []violation, err error) {
	if chart.Schema != nil {
		schema, err := c.compile(chart)
		if err != nil {
			return nil, diag.Diagnostic{Pos: diag.Pos{File: c.Display}, Message: fmt.Sprintf("Helm cannot use the values.schema.json of %s: %v", chart.Name(), err)}
		}
		if refusal, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(values)); ok {
			found = flatten(refusal, prefix)
		}
	}
	for _, subchart := range chart.Dependencies() {
		if own, ok := values[subchart.Name()].(table); ok {
			below, err := c.violationsIn(subchart, own, append(slices.Clip(prefix), subchart.Name()))
			if found = append(found, below...); err != nil {
				return nil, err
			}
		}
	}
	return found, nil
}

func (c *Chart) compile(chart *helm.Chart) (*jsonschema.Schema, error) {
	text := chart.Schema
	if schema := c.compiled[string(text)]; schema != nil {
		return schema, nil
	}
	const address = "file:///values.schema.json"
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(&references{owner: c, chart: chart, seen: slices.Clone(text)})
	if err := compiler.AddResource(address, document); err != nil {
		return nil, err
	}
	schema, err := compiler.Compile(address)
	if c.compiled == nil {
		c.compiled = map[string]*jsonschema.Schema{}
	}
	c.compiled[string(text)] = schema
	return schema, err
}

// flatten returns the causes of a refusal, one for each value.
func flatten(refusal *jsonschema.ValidationError, prefix []string) (found []violation) {
	v := violation{path: slices.Concat(prefix, refusal.InstanceLocation)}
	switch cause := refusal.ErrorKind.(type) {
	case *schemakind.Schema, *schemakind.Group, *schemakind.Reference, *schemakind.AllOf:
		for _, inner := range refusal.Causes {
			found = append(found, flatten(inner, prefix)...)
		}
		return found
	case *schemakind.AdditionalProperties:
		for _, key := range cause.Properties {
			found = append(found, violation{path: append(slices.Clip(v.path), key), message: "the chart's schema allows no such field"})
		}
		return found
	case *schemakind.Required:
		for _, key := range cause.Missing {
			found = append(found, violation{path: append(slices.Clip(v.path), key), message: "required field is missing", missing: true})
		}
		return found
	case *schemakind.AnyOf:
		v.message = "fits none of the alternatives in the chart's schema"
	case *schemakind.OneOf:
		v.message = "must fit exactly one of the alternatives in the chart's schema"
	case *schemakind.Pattern:
		v.message = fmt.Sprintf("should match '%s'", cause.Want)
	case *schemakind.Format:
		v.message = "must have the format " + cause.Want
	default:
		v.message = cause.LocalizedString(message.NewPrinter(language.English))
	}
	return []violation{v}
}

// Demands returns what the chart's schema holds against the chart's own defaults.
func (c *Chart) Demands() (demands []model.Demand) {
	violations, _ := c.violations(table{}) // A schema that cannot be used demands no value.
	for _, v := range violations {
		demands = append(demands, model.Demand{Path: v.path, Reason: v.message})
	}
	return demands
}
