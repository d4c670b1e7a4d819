package values

import (
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Precision says how many of a chart's leaf values have a precise type.
//
// A leaf is a value that a values.yaml (its comments included) or a values.schema.json lists, and that is not an
// object of the chart's own. Values that only templates show are left out, and the globals count once. A core
// Kubernetes type is one leaf, however many fields it has; a list or map of the chart's own objects has the leaves
// of one such object.
//
// A leaf is precise unless it, or what its lists and maps hold, is "any". So free-form maps and unions are not
// precise, apart from the union of a number and a string that Kubernetes itself uses.
type Precision struct {
	Leaves int
	// Loose holds the paths of the leaves that are not precise.
	Loose []string
}

// Measure returns the precision of what [Read] returned.
func Measure(values *model.Type) Precision {
	var p Precision
	p.add("values", values)
	return p
}

// Share is the part of the leaves that are precise, from 0 to 1.
func (p Precision) Share() float64 {
	if p.Leaves == 0 {
		return 1
	}
	return 1 - float64(len(p.Loose))/float64(p.Leaves)
}

func (p *Precision) add(path string, t *model.Type) {
	leaf := t.Leaf()
	if leaf.Kind == model.Object && (leaf.Shape == nil || !leaf.Shape.IsCore()) {
		for _, f := range leaf.Fields {
			listed := strings.HasSuffix(f.Type.Pos.File, "/values.yaml") || strings.HasSuffix(f.Type.Pos.File, "/values.schema.json")
			if listed && (f.Name != "global" || path == "values") {
				p.add(path+"."+f.Name, f.Type)
			}
		}
		return
	}
	p.Leaves++
	if kinds := kindsOfType(leaf); leaf.Kind == model.Any && (kinds == 0 || kinds&^(intOrString|number) != 0) {
		p.Loose = append(p.Loose, path)
	}
}
