package chart

import (
	"path"
	"slices"
	"strings"

	helm "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// part is the chart or one of its subcharts, enabled or not, under the name that its parent gives it.
type part struct {
	chart *helm.Chart
	// prefix leads from the root's values to this chart's.
	prefix model.ValuePath
	// requirements are the entries of Chart.yaml files that bring it in, outermost first.
	requirements []requirement
	// when is what enables it.
	when []model.Condition
}

type requirement struct {
	*helm.Dependency
	// prefix leads to the values of the chart that has the requirement.
	prefix model.ValuePath
}

// expand applies aliases to c and below, with every subchart enabled, and lists the parts. It modifies c.
func expand(c *helm.Chart, prefix model.ValuePath, requirements []requirement) []*part {
	parts := []*part{{chart: c, prefix: prefix, requirements: requirements}}
	subcharts := c.Dependencies()
	c.SetDependencies()
	for _, subchart := range subcharts {
		uses := slices.DeleteFunc(slices.Clone(c.Metadata.Dependencies), func(d *helm.Dependency) bool {
			return d.Name != subchart.Name() || !chartutil.IsCompatibleRange(d.Version, subchart.Metadata.Version)
		})
		if len(uses) == 0 {
			// Helm still applies the condition of a requirement whose version is missing or does not fit.
			uses = []*helm.Dependency{{}}
			for _, d := range c.Metadata.Dependencies {
				if d.Name == subchart.Name() && d.Alias == "" {
					uses[0] = d
				}
			}
		}
		for _, use := range uses {
			used := clone(subchart)
			if use.Alias != "" {
				used.Metadata.Name = use.Alias
			}
			c.AddDependency(used)
			parts = append(parts, expand(used, below(prefix, used.Name()), append(slices.Clip(requirements), requirement{use, prefix}))...)
		}
	}
	return parts
}

// condition returns what enables a subchart, or nil if nothing can disable it.
func (r requirement) condition(defaults table) (condition model.Condition) {
	var paths []model.ValuePath
	for text := range strings.SplitSeq(r.Condition, ",") {
		if text = strings.TrimSpace(text); text != "" {
			paths = append(paths, below(r.prefix, strings.Split(text, ".")...))
		}
	}
	conditions, decided := len(paths), false
	for _, tag := range r.Tags {
		paths = append(paths, model.ValuePath{"tags", tag})
	}
	for i, path := range paths {
		value, _ := lookup(defaults, path)
		on, isBool := value.(bool)
		condition = append(condition, model.Switch{Path: path, Default: on})
		// The first condition that has a value hides the later ones, and the tags.
		if decided = decided || isBool; isBool && i < conditions {
			break
		}
	}
	if !decided && len(condition) > 0 {
		condition[0].Default = true
	}
	return condition
}

// value returns the path from the root of one of this chart's values.
func (p *part) value(keys ...string) model.ValuePath {
	if len(keys) > 0 && keys[0] == "global" {
		return keys
	}
	return below(p.prefix, keys...)
}

// folder returns the CRDs in this chart's own crds/ folder.
func (p *part) folder(display string) (definitions []document) {
	own := *p.chart
	own.SetDependencies()
	for _, file := range own.CRDObjects() {
		name := displayed(display, path.Join(p.chart.ChartFullPath(), file.Name))
		definitions = append(definitions, onlyCRDs(split(name, string(file.File.Data)))...)
	}
	return definitions
}

// displayed turns Helm's path of a file, which starts with the chart's name, into the one for messages.
func displayed(display, helmPath string) string {
	_, inside, _ := strings.Cut(helmPath, "/")
	return strings.TrimSuffix(display, "/") + "/" + inside
}

func below(prefix model.ValuePath, keys ...string) model.ValuePath {
	return slices.Concat(prefix, keys)
}

func onlyCRDs(documents []document) []document {
	return slices.DeleteFunc(slices.Clone(documents), func(d document) bool { return d.name == "" })
}
