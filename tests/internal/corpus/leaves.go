package corpus

import (
	"slices"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Leaves counts a chart's leaf values.
//
// A leaf is a value that a values.yaml (its comments included) or a values.schema.json lists, and that is not an
// object of the chart's own. Values that only templates show are left out, and the globals count once. A core
// Kubernetes type is one leaf, however many fields it has; a list or map of the chart's own objects has the leaves
// of one such object.
type Leaves struct {
	All int
	// Precise leaves are not "any", nor is what their lists and maps hold. So free-form maps and unions are not
	// precise, apart from the union of a number and a string that Kubernetes itself uses.
	Precise int
	// Documented leaves have a description that the chart wrote.
	Documented int
}

// CountLeaves takes the top-level values.
func CountLeaves(values *model.Type) (leaves Leaves) {
	leaves.add(values, true)
	return leaves
}

func (l *Leaves) add(object *model.Type, atTop bool) {
	for _, f := range object.Fields {
		leaf := f.Type.Leaf()
		switch {
		case !f.Listed || f.Name == "global" && !atTop:
		case leaf.Kind == model.Object && !leaf.Shape.IsCore():
			l.add(leaf, false)
		default:
			l.All++
			if leaf.Kind != model.Any || len(leaf.Accepts) > 0 && slices.Max(leaf.Accepts) <= model.Number {
				l.Precise++
			}
			if !f.Undocumented {
				l.Documented++
			}
		}
	}
}

// Percent returns count as a share of all leaves.
func (l Leaves) Percent(count int) float64 {
	if l.All == 0 {
		return 100
	}
	return 100 * float64(count) / float64(l.All)
}
