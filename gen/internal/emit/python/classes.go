package python

import (
	"maps"
	"path"
	"slices"
	"strings"

	generator "github.com/pulumi/pulumi/pkg/v3/codegen/python"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/prose"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/pschema"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/served"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/templates/go/apiversion"
)

// classFile is a file of classes. All else in it has a name with an underscore in front, which no kind or field can hide.
type classFile struct {
	source
	annotations
}

func newClassFile(module *model.Module) *classFile {
	return &classFile{annotations: annotations{module, map[string]bool{}}}
}

// finish puts the imports in front. runtime is the module of the client that has the classes' base.
func (c *classFile) finish(doc, runtime string) *source {
	s := new(source)
	s.docstring("", doc)
	s.line("\nfrom __future__ import annotations\n\nimport builtins as _b\nimport typing as _t\n")
	s.line("from %s_runtime import %s as _base\n\nif _t.TYPE_CHECKING:\n    import pulumi as _pulumi", toRoot(c.module), runtime)
	for _, statement := range slices.Sorted(maps.Keys(c.imports)) {
		s.line("    %s", statement)
	}
	s.Write(c.Bytes())
	return s
}

// optionTypes are those of the readiness options. They are plain values, and some take more than the schema's do.
var optionTypes = map[string]string{
	"waitFor": "_b.str | _t.Sequence[_b.str] | None = None", "waitForField": "_t.Mapping[_b.str, _b.str | _b.int] | None = None",
	"deadline": "_b.str | None = None", "beforeInstall": "_b.bool = False", "otherFields": anyMap + " | None = None",
}

// constructor writes an __init__ that takes fields and options by their names. declare has the arguments that go before them.
func (c *classFile) constructor(fields, options []*model.Field, form side, declare string) {
	fields = slices.DeleteFunc(slices.Clone(fields), func(f *model.Field) bool { return f.Constant != "" })
	c.line("\n    def __init__(\n        self,\n        resource_name: _b.str,\n        opts: _pulumi.ResourceOptions | None = None,\n        *,")
	var docs []string
	for _, f := range slices.Concat(fields, options) {
		switch {
		case slices.Contains(options, f):
			c.line("        %s: %s,", FieldName(f), optionTypes[f.Name])
		case f.Required && form != patch:
			c.line("        %s: %s,", FieldName(f), c.of(f, form))
		default:
			c.line("        %s: %s | None = None,", FieldName(f), c.of(f, form))
		}
		if doc := pschema.Describe(f); doc != "" && form != patch {
			docs = append(docs, ":param "+FieldName(f)+": "+strings.ReplaceAll(doc, "\n", "\n    "))
		}
	}
	c.line("    ) -> None:")
	c.docstring("        ", strings.Join(docs, "\n"))
	c.line("        self._declare(%s_b.locals())", declare)
}

// property writes one that reads a field back. more is further arguments for the client.
func (c *classFile) property(f *model.Field, more string) {
	c.line("\n    @_b.property\n    def %s(self) -> _pulumi.Output[%s]:", FieldName(f), c.of(f, output))
	c.docstring("        ", pschema.Describe(f))
	c.line("        return self._read(%s%s)", Quote(f.Name), more)
}

// versionFiles hold the classes and type names of one group and version.
func versionFiles(module *model.Module, declared pschema.Sides) []fileset.File {
	c := newClassFile(module)
	c.imports["from ._names import *"] = true
	c.line("else:\n    from ..._runtime import lazy as _lazy\n\n    __getattr__ = _lazy(__name__, (), (\"_names\",))")
	for _, r := range module.Resources {
		c.kind(r)
	}
	return []fileset.File{
		c.finish("The resources of "+module.Group+"/"+module.Version+".", "resource").file(Folder(module) + "/__init__.py"),
		nameFile(module, declared).file(Folder(module) + "/_names.py"),
	}
}

var otherFields = &model.Field{Name: "otherFields", Description: "Is merged over the whole object, by the names on the wire, to set what these types lack."}

func (c *classFile) kind(r *model.Resource) {
	// The kind and its Patch share their outputs.
	c.line("\n\nclass _%s(_base.Resource):", r.Name)
	c.line("    _kind = _base.Kind(%s, %s, %s, %s)", Quote(r.APIVersion()), Quote(r.CRD.Kind),
		Quote(shapeKey(&model.Shape{Module: r.Module, Name: r.Name})), tuple(apiversion.Former(r.Version, r.CRD.AllVersions)))
	for _, f := range r.Outputs {
		// Pulumi keeps these two outputs for itself.
		if f.Name != "id" && f.Name != "urn" {
			c.property(f, "")
		}
	}
	for _, reference := range r.References {
		var fixed []string
		for _, key := range slices.Sorted(maps.Keys(reference.Fixed)) {
			fixed = append(fixed, Quote(key)+": "+Quote(reference.Fixed[key]))
		}
		// Any, so that it fits in a typed dict and in an Args class alike.
		c.line("\n    def %s(self) -> _pulumi.Output[_t.Any]:", MethodName(reference))
		c.docstring("        ", prose.ReferenceSummary)
		c.line("        return self._reference(%s, %s, {%s})", Quote(reference.Name), Quote(reference.Namespace), strings.Join(fixed, ", "))
	}

	options := append([]*model.Field{otherFields}, pschema.KindOptions()...)
	c.line("\n\nclass %s(_%s):", Identifier(r.Name), r.Name)
	c.docstring("    ", r.Description, r.Deprecated)
	c.constructor(r.Inputs, options, input, "")

	c.line("\n\nclass %s(_%s):", r.PatchName, r.Name)
	c.docstring("    ", prose.PatchSummary(r))
	c.line("\n    _is_patch = True")
	c.constructor(r.Inputs, options, patch, "")
}

// MethodName returns that of a reference.
func MethodName(reference model.Reference) string { return generator.PyName(reference.Method) }

// rootFiles are the package's own, its components', and those of the groups.
func rootFiles(pkg *model.Package, declared pschema.Sides) (files []fileset.File) {
	c, sdk := newClassFile(pkg.Root), served.ForClient(pkg)
	c.line("\n%s = _base.Provider", sdk.ProviderClass())
	component := func(class, token string, inputs []*model.Field, docs ...string) {
		c.line("\n\nclass %s(_base.Component):", Identifier(class))
		c.docstring("    ", docs...)
		c.constructor(inputs, pschema.ComponentOptions(), input, Quote(token)+", "+Quote(shapeKey(&model.Shape{Module: pkg.Root, Name: class}))+", ")
	}
	if len(pkg.Install.Extra) > 0 {
		component(crdsShape, sdk.CRDsToken(), pschema.CRDsInputs(), prose.CRDsSummary)
	}
	if chart := pkg.Chart; chart != nil {
		component(chart.Component, sdk.ChartToken(), chart.Inputs, prose.ChartSummary(chart), chart.Description)
		c.property(chart.Status, ", "+Quote(shapeKey(pschema.ShapeOf(chart.Status))))
	}

	versions := map[string][]string{}
	for _, module := range pkg.Modules {
		group, version := path.Split(Folder(module))
		versions[path.Clean(group)] = append(versions[path.Clean(group)], version)
	}
	for group, names := range versions {
		files = append(files, index("The versions of an API group.", "..", names).file(group+"/__init__.py"))
	}
	return append(files,
		c.finish("The components that install the operator.", "component").file("_component.py"),
		nameFile(pkg.Root, declared).file("_names.py"),
		index(prose.PackageSummary(pkg), ".", append(slices.Sorted(maps.Keys(versions)), "readiness"), "_component", "_names").file("__init__.py"))
}

// index is an __init__.py that loads its modules, and the names of its sources, on first use.
func index(doc, toRoot string, modules []string, sources ...string) *source {
	s := new(source)
	s.docstring("", doc)
	s.line("\nimport typing as _t\n\nif _t.TYPE_CHECKING:")
	for _, module := range modules {
		s.line("    from . import %s as %[1]s", module)
	}
	for _, source := range sources {
		s.line("    from .%s import *", source)
	}
	s.line("else:\n    from %s_runtime import lazy as _lazy\n\n    __getattr__ = _lazy(__name__, %s, %s)", toRoot, tuple(modules), tuple(sources))
	return s
}
