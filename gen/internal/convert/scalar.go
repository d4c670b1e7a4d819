package convert

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// maxExact is the largest integer that Pulumi, whose numbers are all floats, is sure to carry unchanged.
const maxExact = 1 << 53

func typeOf(node *yaml.Node) *model.Type {
	switch node.Kind {
	case yaml.MappingNode:
		return &model.Type{Kind: model.Map, Elem: anything}
	case yaml.SequenceNode:
		return &model.Type{Kind: model.List, Elem: anything}
	}
	kinds := map[string]model.Kind{"!!str": model.String, "!!int": model.Int, "!!float": model.Number, "!!bool": model.Bool}
	t := &model.Type{Kind: kinds[yamldoc.Tag(node)]}
	var number float64
	if t.Kind == model.Number && json.Unmarshal(yamldoc.JSON(node), &number) == nil && number == math.Trunc(number) && math.Abs(number) < maxExact {
		t.Kind = model.Int
	}
	return t
}

func isNumber(t *model.Type) bool { return t.Kind == model.Int || t.Kind == model.Number }

// fits reports whether a value of the type found may stand in a slot, and records a misfit if not.
func (r *reader) fits(node *yaml.Node, found *model.Type, at slot) bool {
	takes := func(kind model.Kind) bool {
		return kind == found.Kind || kind == model.Object && found.Kind == model.Map || kind == model.Number && found.Kind == model.Int
	}
	isScalar, wanted := node.Kind == yaml.ScalarNode, at.declared
	if at.secret && isScalar && wanted.Kind == model.Any {
		wanted = &model.Type{Kind: model.String}
	}
	switch {
	case isNumber(found) && yamldoc.JSON(node)[0] == '"':
		r.misfit(node, at, "is a number that JSON cannot hold; put it in quotes if it is text")
		return false
	case takes(wanted.Kind), wanted.Kind == model.Any && (wanted.Accepts == nil || slices.ContainsFunc(wanted.Accepts, takes)):
		return true
	case isNumber(found) && (wanted.Quantity || at.inValues && at.as.Quantity):
		return true
	case isNumber(found) && at.inValues && at.inCore && at.as.Kind == model.String && string(yamldoc.JSON(node)) == node.Value:
		// A template may quote the number itself, so the file may well work.
		r.warnf(node, "%s is a number, and becomes text", at.path)
		return true
	}
	advice := ""
	if isScalar && wanted.Kind == model.String {
		advice = "; put it in quotes"
	}
	r.misfit(node, at, "must be of type %s, not %s%s", spell(wanted), found.Kind, advice)
	return false
}

func spell(t *model.Type) string {
	if t.Kind != model.Any {
		return t.Kind.String()
	}
	return t.Accepted(" or ")
}

func (r *reader) scalar(v *Value, node *yaml.Node, at slot) {
	if at.secret {
		r.hide(v, node, at.name)
		return
	}
	if v.Type.Kind == model.String && len(at.declared.Enum) == 0 && r.copies.foundIn(node.Value, at) {
		r.hide(v, node, at.name+"-"+at.keys[len(at.keys)-1])
		return
	}
	v.Literal = model.Literal(yamldoc.JSON(node))
	if v.Type.Kind == model.String && v.Literal[0] != '"' {
		v.Literal = model.Literal(strconv.Quote(string(v.Literal)))
	}
	if isNumber(v.Type) && isRounded(node, v.Literal) {
		r.misfit(node, at, "is an integer beyond ±2^53, which would be rounded; give it as text if the field takes that")
	}
	if len(at.declared.Enum) == 0 {
		return
	}
	switch i := slices.Index(at.declared.Enum, v.Literal); {
	case i < 0:
		r.notInEnum(node, at, v.Literal)
	case at.declared.Kind == v.Type.Kind && at.declared.Constants != nil:
		v.Constant = at.declared.Constants[i]
	}
}

// isRounded reports whether a number is written as an integer, and is too large for Pulumi.
func isRounded(node *yaml.Node, literal model.Literal) bool {
	// YAML takes an integer beyond 64 bits for a float.
	if yamldoc.Tag(node) != "!!int" && strings.ContainsAny(node.Value, ".eE") {
		return false
	}
	n, err := strconv.ParseInt(string(literal), 10, 64)
	return err != nil || n > maxExact || n < -maxExact
}
