package nodejs

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/pschema"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

const indent = "    "

// versionFile holds the classes and type names of one group and version.
func versionFile(module *model.Module, declared sides) fileset.File {
	var top []*model.Field
	for _, r := range module.Resources {
		top = append(top, r.Type.Fields...)
	}
	names := newAliases(module, top, declared)

	var s source
	s.line(`import type * as pulumi from "@pulumi/pulumi";`)
	s.line(`import * as base from "../../internal/base";`)
	names.imports(&s, "../../internal")
	for _, r := range module.Resources {
		s.line("")
		s.class(r)
	}
	s.line("\n%s", strings.TrimSpace(names.String()))
	return typeScriptFile(module.Path+"/index.ts", s.Bytes())
}

func (s *source) class(r *model.Resource) {
	// The CommonJS code that the compiler writes needs the global Object.
	class, export := r.Name, "export "
	if class == "Object" {
		class, export = "Object_", ""
	}
	var deprecated string
	if r.Deprecated != "" {
		deprecated = "@deprecated " + r.Deprecated
	}
	s.comment("", r.Description, deprecated)
	s.line("%sclass %s extends base.Resource<%s, %s> {", export, class, Quote(r.APIVersion()), Quote(r.CRD.Kind))
	s.comment(indent, "Reads an object that exists. Its id is its name, after its namespace and a slash if it has one.")
	s.line("    static get(name: string, id: pulumi.Input<pulumi.ID>, opts?: pulumi.CustomResourceOptions): %s {", class)
	s.line("        return new %s(name, {} as %sArgs, { ...opts, id });", class, r.Name)
	s.line("    }\n")
	s.isInstance(class, r.Token())

	var outputs []string
	for _, f := range r.TypeScriptMembers {
		outputs = append(outputs, Quote(f.Name))
		s.comment(indent, pschema.Describe(f))
		s.line("    declare readonly %s: base.Field<outputs.%s, %s>;", Key(f.Name), qualified(r.Module, r.StateName), Quote(f.Name))
	}
	s.line("\n    constructor(name: string, args%s: %sArgs, opts?: base.Options) {", optional(r.Inputs), r.Name)
	s.line("        super(%s, %s, [%s], name, args, opts);", Quote(r.APIVersion()), Quote(r.CRD.Kind), strings.Join(outputs, ", "))
	s.line("    }")
	for _, reference := range r.References {
		s.reference(reference)
	}
	s.line("}")
	if export == "" {
		s.line("export { %s as %s };", class, r.Name)
	}
	s.line("\nexport type %sArgs = inputs.%sArgs;", r.Name, qualified(r.Module, r.Name))
}

func (s *source) isInstance(class, token string) {
	s.line("    static isInstance(value: unknown): value is %s {", class)
	s.line("        return base.hasType(value, %s);", Quote(token))
	s.line("    }\n")
}

// optional returns the sign of a parameter that may be left out, if no field is required.
func optional(fields []*model.Field) string {
	if slices.ContainsFunc(fields, func(f *model.Field) bool { return f.Required }) {
		return ""
	}
	return "?"
}

// reference writes a method whose type is as narrow as its value, so that it fits every field that allows the value.
func (s *source) reference(reference model.Reference) {
	types := []string{Key(reference.Name) + ": string"}
	values := []string{Key(reference.Name) + ": name"}
	parameters := "name"
	if reference.Namespace != "" {
		types = append(types, Key(reference.Namespace)+": string")
		values = append(values, Key(reference.Namespace)+": namespace")
		parameters += ", namespace"
	}
	for _, key := range slices.Sorted(maps.Keys(reference.Fixed)) {
		entry := fmt.Sprintf("%s: %s", Key(key), Quote(reference.Fixed[key]))
		types, values = append(types, entry), append(values, entry)
	}
	s.line("")
	s.comment(indent, "Returns a reference to this object. A resource that uses it depends on this one.")
	s.line("    %s(): pulumi.Output<{ %s }> {", reference.TypeScriptMethod, strings.Join(types, "; "))
	s.line("        return base.reference(this, (%s) => ({ %s }));", parameters, strings.Join(values, ", "))
	s.line("    }")
}
