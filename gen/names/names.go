// Package names is the one pass between the readers and the emitters. It applies overrides, swaps in core types,
// shares equal shapes, finds references and settles every identifier. Start at [Assign].
package names

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Assign fills in what the model leaves to this package. Names that previous holds stay as they are, and the
// returned ledger does the same for the next run.
func Assign(pkg *model.Package, cfg *config.Config, previous Ledger, diags *diag.List) Ledger {
	n := &namer{pkg: pkg, diags: diags, memory: newMemory(previous), signatures: map[string]int{}}
	for _, override := range cfg.Overrides {
		applyOverride(pkg, override, diags)
	}
	pkg.Root = &model.Module{Name: rootPackage(pkg.Name)}
	pkg.Modules = n.modules()

	scopes := []*scope{n.rootScope()}
	for _, module := range pkg.Modules {
		scopes = append(scopes, n.moduleScope(module))
	}
	for _, s := range scopes {
		s.settle()
	}
	references := n.findReferences(scopes[1:], cfg.References)
	n.declareShapes(scopes, references)
	n.attachReferences(references)
	return n.memory.ledger()
}

type namer struct {
	pkg    *model.Package
	diags  *diag.List
	memory *memory
	// signatures numbers the distinct structures of objects.
	signatures map[string]int
}

// The names that go with an object and with a resource, with "%" for its own.
var (
	objectFamily   = []string{"%", "%Args", "%Input", "%Output", "%Ptr", "%PtrInput", "%PtrOutput"}
	resourceFamily = slices.Concat([]string{"%", "%Args", "%Input", "%Output", "New%", "Get%", "%Exists"}, collectionFamily("Array"), collectionFamily("Map"))
)

func collectionFamily(nesting string) []string {
	return []string{"%" + nesting, "%" + nesting + "Input", "%" + nesting + "Output"}
}

func (n *namer) rootScope() *scope {
	s := n.newScope(n.pkg.Root, "chart")
	s.wish(request{key: "fixed", rank: rankChosen, name: "CRDs", family: []string{"%", "New%", "Version"}, assign: func(string) {}})
	chart := n.pkg.Chart
	if chart == nil {
		return s
	}
	component := words(n.pkg.Name)
	s.wish(request{key: "component", rank: rankResource, name: component, suffix: "Chart", family: resourceFamily, assign: func(name string) {
		chart.Component, chart.Token = name, cmp.Or(chart.Token, n.pkg.Name+":index:"+name)
	}})
	if chart.Values == nil || chart.Values.Kind != model.Object {
		chart.Values = &model.Type{Kind: model.Object}
	}
	s.walkFields(chart.Values, place{text: "values", name: component}, componentMembers)
	chart.HelmOptions.GoName, chart.Status.GoName = "HelmOptions", "Status"
	for _, f := range []*model.Field{chart.HelmOptions, chart.Status} {
		s.walk(f, place{text: "component", name: component})
	}
	return s
}

func (n *namer) moduleScope(module *model.Module) *scope {
	s := n.newScope(module, module.Group+"/"+module.Version)
	for _, r := range module.Resources {
		kind := exported(r.CRD.Kind)
		s.wish(request{key: r.CRD.Kind, rank: rankResource, depth: len(kind), name: kind, suffix: "Kind", family: resourceFamily,
			assign: func(name string) { r.Name = name }})
		s.wish(request{key: r.CRD.Kind + " state", rank: rankState, name: kind + "State", suffix: "Type", family: []string{"%"},
			assign: func(name string) { r.StateName = name }})
		s.walkFields(r.Type, place{text: r.CRD.Kind, name: kind, resource: r}, resourceMembers)
	}
	return s
}

// place is where a walk stands.
type place struct {
	// text is the path, and name the type name that it gives.
	text, name string
	depth      int
	resource   *model.Resource
	// twin is the type that Kubernetes has here, below a core shape.
	twin *model.Type
}

// use is an object at a path.
type use struct {
	model.Path
	scope     *scope
	resource  *model.Resource
	signature int
	// inCore marks an object below a core shape, which declares it.
	inCore bool
}

func (u *use) object() *model.Type {
	leaf, _ := u.Field.Type.Leaf()
	return leaf
}

func join(path, name string) string {
	if name == "" || strings.ContainsAny(name, `./[]" `) {
		return path + `["` + strings.ReplaceAll(strings.ReplaceAll(name, `\`, `\\`), `"`, `\"`) + `"]`
	}
	return path + "." + name
}
