package values

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/gen/internal/core"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/usage"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/values/comments"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// destination is the type of the Kubernetes fields that templates write a value into. Its types are shared: never change them.
type destination struct {
	// kinds are those that all of these fields accept.
	kinds kindSet
	// known is their type, if it is a list, map or object. Where the manifest's kind is not one of Kubernetes' own,
	// guess is the type that fields of that name usually have.
	known, guess *model.Type
}

func (p destination) expected() *model.Type {
	if p.known != nil {
		return p.known
	}
	return p.guess
}

func (r *reader) coreType(spelling string) *model.Type {
	t, cached := r.coreTypes[spelling]
	if !cached {
		t = core.Type(spelling)
		r.coreTypes[spelling] = t
	}
	return t
}

func (r *reader) destinationOf(e *evidence) destination {
	var types, guesses []*model.Type
	if e.expected != nil {
		types = append(types, e.expected)
	}
	for _, use := range e.uses {
		for _, site := range use.Sites {
			if t, certain := r.typeAt(site); t == nil || !tells(site, t, e) {
				continue
			} else if certain {
				types = append(types, t)
			} else {
				guesses = append(guesses, t)
			}
		}
	}
	if len(types) > 0 {
		return agreed(types)
	}
	if spelling := conventionalType(e.name); spelling != "" && e.elementOf == model.Any {
		guesses = append(guesses, r.coreType(spelling))
	}
	if endsIn(e.name, "selector") && e.children()["matchLabels"] != nil {
		guesses = append(guesses, r.coreType("meta/v1.LabelSelector"))
	}
	for _, guess := range guesses {
		if !e.facts().Has(usage.Printed) || e.facts().Has(usage.Passed) || kindsOfType(guess)&structured == 0 {
			if fits(e, guess) && examplesFit(e, guess) {
				return destination{guess: guess}
			}
		}
	}
	return destination{}
}

func examplesFit(e *evidence, t *model.Type) bool {
	if t.Kind == model.List && !examplesFit(e.element(model.List, t), t.Elem) {
		return false
	}
	return !slices.ContainsFunc(e.examples(), func(node *yaml.Node) bool { return !canHold(node, t) })
}

// agreed returns the destination of a value that is written into fields of all the given types.
func agreed(types []*model.Type) destination {
	p := destination{kinds: ^kindSet(0), known: types[0]}
	for _, t := range types {
		kinds := kindsOfType(t)
		if kinds == 0 { // the core types leave int-or-string fields untyped
			kinds = intOrString
		}
		p.kinds &= kinds
		if kinds&structured == 0 || !slices.Equal(t.Nesting(), types[0].Nesting()) || t.Leaf().Shape != types[0].Leaf().Shape {
			p.known = nil
		}
	}
	return p
}

// tells reports whether the type of a field says anything about the value that is written there.
func tells(site usage.Site, t *model.Type, e *evidence) bool {
	if kindsOfType(t)&structured != 0 {
		return site.Form == usage.Structured
	}
	// An env value, an argument or a ConfigMap's data is always a string, though the chart value may well be a number.
	if t.Kind == model.String && e.elementOf == model.Any {
		return !slices.ContainsFunc(site.Path, func(step string) bool {
			return slices.Contains([]string{"value", "args", "command", "data", "stringData", "labels", "annotations"}, step)
		})
	}
	return t.Kind == model.String || site.Form != usage.Quoted
}

// builtInModules hold the kinds that charts install.
var builtInModules = []string{"core/v1", "apps/v1", "policy/v1", "networking/v1", "rbac/v1", "autoscaling/v2"}

// typeAt returns the Kubernetes type at a site, and whether the manifest's kind or structure makes that certain.
func (r *reader) typeAt(site usage.Site) (t *model.Type, certain bool) {
	group, _, _ := strings.Cut(site.APIVersion, "/")
	if builtIn := !strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io"); builtIn && site.Kind != "" {
		for _, module := range builtInModules {
			if root := r.coreType(module + "." + site.Kind + "Type"); root != nil && len(site.Path) > 0 {
				if t = follow(root, site.Path); t != nil {
					return t, true
				}
			}
		}
	}
	// The core types do not include webhooks.
	if strings.HasSuffix(site.Kind, "WebhookConfiguration") && len(site.Path) > 2 && endsIn(site.Path[2], "selector") {
		return follow(r.coreType("meta/v1.LabelSelector"), site.Path[3:]), true
	}
	// The manifest's kind is not known, or is a custom one. A pod's spec is still recognised by where it stands.
	for i, step := range site.Path {
		if step == "metadata" && i == 0 {
			return follow(r.coreType("meta/v1.ObjectMeta"), site.Path[1:]), true
		}
		if step == "template" && i+1 < len(site.Path) {
			if t = follow(r.coreType("core/v1.PodTemplateSpec"), site.Path[i+1:]); t != nil {
				return t, true
			}
		}
	}
	if site.Kind == "" {
		for _, workload := range []string{"Deployment", "DaemonSet", "StatefulSet"} {
			if t = follow(r.coreType("apps/v1."+workload+"Type"), site.Path); t != nil && len(site.Path) > 1 {
				return t, false
			}
		}
	}
	return r.guessAt(site), false
}

// guessAt goes by the names of the fields, in a manifest of an unknown kind.
func (r *reader) guessAt(site usage.Site) *model.Type {
	if strings.Contains(site.Kind, "Security") { // its volumes are the names of volume types
		return nil
	}
	for i, step := range site.Path {
		if spelling := conventionalType(step); spelling != "" {
			if t := follow(r.coreType(spelling), site.Path[i+1:]); t != nil {
				return t
			}
		}
	}
	// Custom resources that describe a pod give its fields the same names.
	if len(site.Path) == 2 && site.Path[0] == "spec" {
		return follow(r.coreType("core/v1.PodSpec"), site.Path[1:])
	}
	return nil
}

func follow(t *model.Type, path []string) *model.Type {
	for _, step := range path {
		switch {
		case t.Kind == model.Map && step != usage.Item, t.Kind == model.List && step == usage.Item:
			t = t.Elem
		case t.Kind == model.Object && t.Field(step) != nil:
			t = t.Field(step).Type
		default:
			return nil
		}
	}
	return t
}

// fits reports whether a Kubernetes type can hold the defaults, and every key that the schema or a template knows.
func fits(e *evidence, t *model.Type) bool {
	for _, node := range e.defaults() {
		if !canHold(node, t) {
			return false
		}
	}
	for _, schema := range e.schemas {
		if own, theirs := kindsOfType(schema.Type), kindsOfType(t); own != 0 && theirs != 0 && (own&structured != 0) != (theirs&structured != 0) {
			return false
		}
	}
	if t.Elem != nil {
		return fits(&evidence{uses: e.each()}, t.Elem)
	}
	if t.Kind != model.Object {
		return !readByKey(e.uses)
	}
	if facts := e.facts(); facts.Has(usage.Printed) && !facts.Has(usage.Passed) {
		return false
	}
	for name, child := range e.children() {
		child.entries = slices.DeleteFunc(child.entries, func(entry *comments.Entry) bool { return !entry.Declared })
		if field := t.Field(name); child.exists() && (field == nil || !fits(&evidence{schemas: child.schemas, uses: child.uses}, field.Type)) {
			return false
		}
	}
	return true
}

// canHold reports whether a value can be set through the typed fields of t alone. Null fits every type, and a number
// fits where a core type holds a quantity as text.
func canHold(node *yaml.Node, t *model.Type) bool {
	t = cmp.Or(t.Recurs, t)
	kind, accepted := kindsOfNodes(node), kindsOfType(t)
	if t.Quantity || accepted&number != 0 {
		accepted |= number | integer
	}
	if kind == 0 || t.Kind == model.Any && (accepted == 0 || kind&accepted != 0) {
		return true
	}
	if kind&accepted == 0 {
		return false
	}
	for _, item := range yamldoc.Items(node) {
		if !canHold(item, t.Elem) {
			return false
		}
	}
	for key, value := range yamldoc.Pairs(node) {
		valueType := t.Elem
		if field := t.Field(key.Value); field != nil {
			valueType = field.Type
		}
		if valueType == nil || !canHold(value, valueType) {
			return false
		}
	}
	return true
}
