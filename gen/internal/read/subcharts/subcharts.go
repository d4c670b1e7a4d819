// Package subcharts resolves a chart's subcharts as Helm does, into the one tree that the other readers walk.
// Start at [Tree].
package subcharts

import (
	"slices"
	"strings"

	helm "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Node is the root chart or one use of a subchart, enabled or not. A subchart with two aliases is two nodes.
type Node struct {
	// Chart is a copy that has its alias for a name, and the charts of Subcharts for dependencies.
	Chart *helm.Chart
	// Dir is what messages call the chart's folder.
	Dir string
	// Prefix leads from the root's values to this chart's.
	Prefix model.ValuePath
	// Requirement is the entry of Parent's Chart.yaml that governs this chart, if any.
	Requirement *helm.Dependency
	Parent      *Node
	Subcharts   []*Node
}

// Tree returns the root node of c, which it does not modify. display stands for the chart's folder in messages.
func Tree(c *helm.Chart, display string) *Node {
	root := &Node{Chart: Clone(c), Dir: strings.TrimSuffix(display, "/")}
	root.expand()
	return root
}

func (n *Node) expand() {
	present, listed := n.Chart.Dependencies(), n.Chart.Metadata.Dependencies
	n.Chart.SetDependencies()
	for i, subchart := range present {
		wanted := false
		for _, requirement := range listed {
			satisfies := func(c *helm.Chart) bool {
				return c.Name() == requirement.Name && chartutil.IsCompatibleRange(requirement.Version, c.Metadata.Version)
			}
			if wanted = wanted || satisfies(subchart); slices.IndexFunc(present, satisfies) == i {
				n.add(subchart, requirement)
			}
		}
		if wanted {
			continue
		}
		// Helm installs it all the same, and still applies the condition of a requirement whose version does not fit.
		var requirement *helm.Dependency
		if at := slices.IndexFunc(listed, func(d *helm.Dependency) bool { return d.Name == subchart.Name() && d.Alias == "" }); at >= 0 {
			requirement = listed[at]
		}
		n.add(subchart, requirement)
	}
}

func (n *Node) add(subchart *helm.Chart, requirement *helm.Dependency) {
	sub := &Node{Chart: Clone(subchart), Dir: n.Dir + "/charts/" + subchart.Name(), Requirement: requirement, Parent: n}
	if requirement != nil && requirement.Alias != "" {
		sub.Chart.Metadata.Name = requirement.Alias
	}
	sub.Prefix = append(slices.Clip(n.Prefix), sub.Key())
	n.Chart.AddDependency(sub.Chart)
	n.Subcharts = append(n.Subcharts, sub)
	sub.expand()
}

// Key is the key of the parent's values that holds this chart's.
func (n *Node) Key() string { return n.Chart.Name() }

// All returns n and every chart below it, parents first.
func (n *Node) All() []*Node {
	all := []*Node{n}
	for _, sub := range n.Subcharts {
		all = append(all, sub.All()...)
	}
	return all
}

// Conditions returns the values that a requirement's condition names, as paths from the chart that has the requirement.
func Conditions(requirement *helm.Dependency) (paths []model.ValuePath) {
	for text := range strings.SplitSeq(requirement.Condition, ",") {
		if text = strings.TrimSpace(text); text != "" {
			paths = append(paths, strings.Split(text, "."))
		}
	}
	return paths
}

// Clone copies the parts of a chart that Helm changes while it resolves subcharts.
func Clone(c *helm.Chart) *helm.Chart {
	copied, metadata := *c, *c.Metadata
	copied.Metadata, metadata.Dependencies = &metadata, nil
	for _, dependency := range c.Metadata.Dependencies {
		if dependency != nil {
			metadata.Dependencies = append(metadata.Dependencies, new(*dependency))
		}
	}
	copied.SetDependencies()
	for _, subchart := range c.Dependencies() {
		copied.AddDependency(Clone(subchart))
	}
	// The loader leaves subcharts in the order of a map.
	slices.SortStableFunc(copied.Dependencies(), func(a, b *helm.Chart) int {
		return strings.Compare(a.Name()+" "+a.Metadata.Version, b.Name()+" "+b.Metadata.Version)
	})
	return &copied
}
