// Package names settles the identifiers of every language, after lowering. Where two things want one name, the
// [Ledger] of the run before says who had it, so that new input never renames what exists. Start at [Assign].
//
// Go's names come first, since the other languages build on them.
package names

import (
	"cmp"
	"slices"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Assign fills in what the model leaves to naming. Names that previous holds stay as they are, and the returned
// ledger does the same for the next run.
func Assign(pkg *model.Package, previous Ledger, diags *diag.List) Ledger {
	n := &namer{pkg: pkg, diags: diags, memory: newMemory(previous), declarations: map[*model.Type]string{}}
	n.nameModules()
	scopes := []*scope{n.rootScope()}
	for _, module := range pkg.Modules {
		scopes = append(scopes, n.versionScope(module))
	}
	for _, s := range scopes {
		s.settle()
	}
	n.declareShapes(scopes)
	n.attachReferences()

	for _, s := range scopes {
		n.memory.rememberCoreTypes(s.module)
		s.nameForTypeScript()
		s.nameForTerraform()
		s.namePortably()
	}
	return n.memory.ledger()
}

type namer struct {
	pkg    *model.Package
	diags  *diag.List
	memory *memory
	// declarations is equal for the objects that one Go declaration can serve.
	declarations map[*model.Type]string
}

// scopeID names a module in the ledger.
func scopeID(m *model.Module) string {
	switch m.Role {
	case model.RootModule:
		return "chart"
	case model.RefsModule:
		return refsFolder
	default:
		return m.Group + "/" + m.Version
	}
}

func (n *namer) rootScope() *scope {
	s := n.newScope(n.pkg.Root)
	s.wish(request{key: "fixed", rank: rankChosen, name: "CRDs", family: []string{"%", "New%", "Version"}, assign: func(string) {}})
	chart := n.pkg.Chart
	if chart == nil {
		return s
	}
	component := words(n.pkg.Name)
	s.wish(request{key: "component", rank: rankResource, name: component, suffix: "Chart", family: resourceFamily, assign: func(name string) {
		chart.Component, chart.Token = name, cmp.Or(chart.Token, n.pkg.Name+":index:"+name)
	}})
	s.nameFields(chart.Values, "values", componentMembers)
	chart.HelmOptions.GoName, chart.Status.GoName = "HelmOptions", "Status"
	s.wishTypes(map[*model.Type]string{chart.Values: component, nil: component})
	return s
}

func (n *namer) versionScope(module *model.Module) *scope {
	s := n.newScope(module)
	prefixes := map[*model.Type]string{}
	for _, r := range module.Resources {
		kind := exported(r.CRD.Kind)
		s.wish(request{key: r.CRD.Kind, rank: rankResource, depth: len(kind), name: kind, suffix: "Kind", family: resourceFamily,
			assign: func(name string) { r.Name = name }})
		s.wish(request{key: r.CRD.Kind + " state", rank: rankState, name: kind + "State", suffix: "Type", family: []string{"%"},
			assign: func(name string) { r.StateName = name }})
		s.wish(request{key: r.CRD.Kind + " patch", rank: rankPatch, name: kind + "Patch", suffix: "Kind", family: []string{"%", "%Args", "New%"},
			assign: func(name string) { r.PatchName = name }})
		s.nameFields(r.Type, r.CRD.Kind, resourceMembers)
		// What is left is the fields that every resource has, whose names resourceMembers keeps free.
		for _, f := range slices.Concat(r.Inputs, r.Outputs) {
			f.GoName = cmp.Or(f.GoName, exported(f.Name))
		}
		prefixes[r.Type] = kind
	}
	s.wishTypes(prefixes)
	return s
}
