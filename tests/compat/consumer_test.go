package compat_test

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"

	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/tests/internal/goapi"
)

// consumer is a program that uses all that docs/naming.md promises of an SDK, with one use on each line. It spells an
// object's types from the object's path, as a user would, and takes any other type from the SDK's declarations.
type consumer struct {
	sdk  packageSet
	uses []*use
	// aliases has the name of each import.
	aliases map[string]string
}

type use struct {
	code string
	// paths are where a finding would account for its failure.
	paths []string
}

func consumerOf(pkg *model.Package, api *apidiff.Module) *consumer {
	c := &consumer{sdk: packagesOf(api), aliases: map[string]string{}}
	if len(pkg.ExtraCRDs()) > 0 {
		c.add("CRDs", "var _ = %s", c.name(pkg.Root, "NewCRDs"))
	}
	if chart := pkg.Chart; chart != nil {
		c.add("values", "var _ = %s", c.name(pkg.Root, "New"+chart.Component))
		c.resource(pkg.Root, "values", chart.Component, chart.Inputs, []*model.Field{chart.Status})
	}
	for _, m := range pkg.Modules {
		for _, r := range m.Resources {
			at := r.APIVersion() + "/" + r.CRD.Kind
			for _, function := range []string{"New" + r.Name, "Get" + r.Name, r.Name + "Exists", "New" + r.PatchName} {
				c.add(at, "var _ = %s", c.name(m, function))
			}
			c.add(at, "var _ %s", c.name(m, r.StateName))
			for _, ref := range r.References {
				c.add(at, "var _ %s = new(%s).%s()", c.name(ref.Shape.Module, ref.Shape.Name+"Output"), c.name(m, r.Name), ref.Method)
			}
			c.resource(m, at, r.Name, r.Inputs, r.Outputs)
		}
	}
	return c
}

func (c *consumer) add(at, format string, args ...any) *use {
	u := &use{fmt.Sprintf(format, args...), []string{at}}
	c.uses = append(c.uses, u)
	return u
}

func importPath(m *model.Module) string {
	if m.Role == model.CoreModule {
		return "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/" + m.Path
	}
	return path.Join(goapi.Module, m.Path)
}

func (c *consumer) alias(importPath string) string {
	if c.aliases[importPath] == "" {
		c.aliases[importPath] = fmt.Sprint("p", len(c.aliases))
	}
	return c.aliases[importPath]
}

func (c *consumer) name(m *model.Module, name string) string {
	return c.alias(importPath(m)) + "." + name
}

// declared returns the type of a field or a getter's result in the old SDK, or "" if there is no such member.
func (c *consumer) declared(m *model.Module, owner, member string) string {
	in := c.sdk[importPath(m)]
	found, _, _ := types.LookupFieldOrMethod(in.Scope().Lookup(owner).Type(), true, in, member)
	if found == nil {
		return ""
	}
	t := found.Type()
	if getter, ok := t.(*types.Signature); ok {
		t = getter.Results().At(0).Type()
	}
	return types.TypeString(t, func(p *types.Package) string { return c.alias(p.Path()) })
}

// typeOf returns the type of a member for the field f. side is "Input" or "Output".
func (c *consumer) typeOf(m *model.Module, owner string, f *model.Field, optional bool, side string) string {
	leaf := f.Type.Leaf()
	if leaf.Kind != model.Object || leaf.Shape.IsCore() || leaf.Recurs != nil {
		return c.declared(m, owner, f.GoName)
	} else if optional && leaf == f.Type {
		side = "Ptr" + side
	}
	return c.name(m, leaf.Name+f.Type.Nesting().Suffix()+side)
}

func (c *consumer) resource(m *model.Module, at, name string, inputs, outputs []*model.Field) {
	for _, f := range inputs {
		c.add(model.JoinPath(at, f.Name), "var _ *%s = &new(%s).%s", c.typeOf(m, name+"Args", f, !f.Required, "Input"), c.name(m, name+"Args"), f.GoName)
	}
	for _, f := range outputs {
		if !slices.Contains([]string{"id", "urn", ""}, f.Name) {
			c.add(model.JoinPath(at, f.Name), "var _ %s = new(%s).%s", c.typeOf(m, name, f, !f.Required && f.Name != "spec", "Output"), c.name(m, name), f.GoName)
		}
	}
	for i, f := range slices.Concat(inputs, outputs) {
		if i < len(inputs) || !slices.Contains(inputs, f) {
			c.field(m, model.JoinPath(at, f.Name), f, false)
		}
	}
}

// field uses the names of one path, and of those below it. behindPtr says that its owner has a Ptr form.
func (c *consumer) field(m *model.Module, at string, f *model.Field, behindPtr bool) {
	t := f.Type.Leaf()
	for _, constant := range t.Constants {
		c.add(at, "var _ %s = %s", c.name(m, t.Name), c.name(m, constant))
	}
	if t.Kind != model.Object || t.Name == "" || t.Recurs != nil || f.Name == "metadata" && t.Shape.IsCore() {
		return
	}
	name := func(suffix string) string { return c.name(m, t.Name+suffix) }
	c.add(at, "var _ %s = %s{}", name("Input"), name("Args"))
	for _, target := range t.Targets {
		for _, r := range target.Versions {
			i := slices.IndexFunc(r.References, func(ref model.Reference) bool { return ref.Shape == t.Shape })
			u := c.add(at, "var _ %s = new(%s).%s()", name("Input"), c.name(r.Module, r.Name), r.References[i].Method)
			u.paths = append(u.paths, r.APIVersion()+"/"+target.Kind)
		}
	}
	if t.Shape.IsCore() {
		c.add(at, "var _ %s = %s{}", name("Input"), c.name(t.Shape.Module, t.Shape.Name+"Args"))
		return
	}
	hasPtr := t == f.Type && (!f.Required || behindPtr)
	if hasPtr {
		c.add(at, "var _ %s = %s(&%s{})", name("PtrInput"), name("Ptr"), name("Args"))
	}
	for _, level := range f.Type.Nesting().Levels() {
		c.add(at, "var _ %s = %s{}", name(level.Suffix()+"Input"), name(level.Suffix()))
	}
	if t.Open {
		c.add(at, "var _ = %s{}.OtherFields", name("Args"))
	}
	for _, inner := range t.Fields {
		below := model.JoinPath(at, inner.Name)
		c.add(below, "var _ *%s = &new(%s).%s", c.typeOf(m, t.Name+"Args", inner, !inner.Required, "Input"), name("Args"), inner.GoName)
		c.add(below, "var _ %s = %s{}.%s()", c.typeOf(m, t.Name+"Output", inner, !inner.Required, "Output"), name("Output"), inner.GoName)
		c.add(below, "var _ = %s{}.%s", name(""), inner.GoName)
		if hasPtr {
			c.add(below, "var _ %s = %s{}.%s()", c.typeOf(m, t.Name+"PtrOutput", inner, true, "Output"), name("PtrOutput"), inner.GoName)
		}
		c.field(m, below, inner, hasPtr)
	}
}

// compile returns the uses that do not compile with an SDK, each with the checker's words.
func (c *consumer) compile(t *testing.T, api *apidiff.Module) map[*use]string {
	var source strings.Builder
	source.WriteString("package consumer")
	for _, importPath := range slices.Sorted(maps.Keys(c.aliases)) {
		fmt.Fprintf(&source, "; import %s %q", c.aliases[importPath], importPath)
	}
	for _, u := range c.uses {
		source.WriteString("\n" + u.code)
	}
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "consumer.go", source.String(), parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	// The new SDK may no longer import a package of Kubernetes, which the program still has.
	available := maps.Clone(c.sdk)
	maps.DeleteFunc(available, func(importPath string, _ *types.Package) bool { return strings.HasPrefix(importPath, goapi.Module) })
	maps.Copy(available, packagesOf(api))
	failures := map[*use]string{}
	checker := types.Config{Importer: available, Error: func(err error) {
		problem, _ := errors.AsType[types.Error](err)
		if line := positions.Position(problem.Pos).Line; line > 1 {
			failures[c.uses[line-2]] = problem.Msg
		} else if !problem.Soft {
			t.Error(err)
		}
	}}
	_, _ = checker.Check("consumer", positions, []*ast.File{file}, nil) // Error has had every problem.
	return failures
}

// packageSet has an SDK's packages, and all that they import.
type packageSet map[string]*types.Package

func packagesOf(api *apidiff.Module) packageSet {
	all := packageSet{}
	var visit func([]*types.Package)
	visit = func(packages []*types.Package) {
		for _, p := range packages {
			if all[p.Path()] == nil {
				all[p.Path()] = p
				visit(p.Imports())
			}
		}
	}
	visit(api.Packages)
	return all
}

// Import gives an empty package for one that is gone, so that each use of it fails.
func (all packageSet) Import(importPath string) (*types.Package, error) {
	if all[importPath] == nil {
		all[importPath] = types.NewPackage(importPath, "gone")
		all[importPath].MarkComplete()
	}
	return all[importPath], nil
}
