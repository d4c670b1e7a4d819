package nodejs

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/prose"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/pschema"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/templates/go/apiversion"
)

const indent = "    "

// versionFiles hold the classes and type names of one group and version.
func versionFiles(version *model.Module, declared pschema.Sides) []fileset.File {
	m := newModule("../../internal")
	for _, r := range version.Resources {
		m.shared(r)
		m.class(r)
		m.patch(r)
	}
	m.typeNames(version, declared)
	return m.files(version.Path + "/index")
}

// shared writes the base of a kind and its Patch, with their outputs and references. No name of a type starts with $.
func (m *module) shared(r *model.Resource) {
	m.types.line("\ndeclare abstract class $%s extends base.Resource<%s, %s> {", r.Name, Quote(r.APIVersion()), Quote(r.CRD.Kind))
	var fields []string
	for _, f := range r.TypeScriptMembers {
		fields = append(fields, f.Name)
		m.types.comment(indent, pschema.Describe(f))
		m.types.line("    readonly %s: base.Field<outputs.%s, %s>;", Key(f.Name), qualified(r.Module, r.StateName), Quote(f.Name))
	}
	m.code.line("\nclass $%s extends base.Resource {", r.Name)
	m.code.line("    constructor(patch, ...rest) {")
	m.code.line("        super({ apiVersion: %s, kind: %s, fields: %s, formerVersions: %s, patch }, ...rest);\n    }",
		Quote(r.APIVersion()), Quote(r.CRD.Kind), list(fields), list(apiversion.Former(r.Version, r.CRD.AllVersions)))
	for _, reference := range r.References {
		m.reference(reference)
	}
	m.types.line("}\n")
	m.code.line("}")
}

func list(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = Quote(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

func (m *module) class(r *model.Resource) {
	// The compiler refuses a class of this name in CommonJS.
	class, export := r.Name, "export "
	if class == "Object" {
		class, export = "Object_", ""
	}
	var deprecated string
	if r.Deprecated != "" {
		deprecated = "@deprecated " + r.Deprecated
	}
	m.types.comment("", prose.FenceExamples(r.Description), deprecated)
	m.types.line("%sdeclare class %s extends $%s {", export, class, r.Name)
	m.code.line("exports.%s = class %[1]s extends $%[1]s {", r.Name)
	m.types.comment(indent, "Reads an object that exists. Its id is its name, after its namespace and a slash if it has one.")
	m.types.line("    static get(name: string, id: pulumi.Input<pulumi.ID>, opts?: pulumi.CustomResourceOptions): %s;", class)
	m.code.line("    static get(name, id, opts) { return new %s(name, {}, { ...opts, id }); }", r.Name)
	m.isInstance(class, r.Token())
	m.types.line("    constructor(name: string, args%s: %sArgs, opts?: base.Options);\n}", optional(r.Inputs), r.Name)
	m.code.line("    constructor(name, args, opts) { super(false, name, args, opts); }\n};")
	if export == "" {
		m.types.line("export { %s as %s };", class, r.Name)
	}
	m.types.line("\nexport type %sArgs = inputs.%sArgs;\n", r.Name, qualified(r.Module, r.Name))
}

func (m *module) patch(r *model.Resource) {
	m.types.comment("", prose.PatchSummary(r))
	m.types.line("export declare class %s extends $%s {", r.PatchName, r.Name)
	m.code.line("exports.%s = class %[1]s extends $%s {", r.PatchName, r.Name)
	m.isInstance(r.PatchName, r.Token()+"Patch")
	m.types.line("    constructor(name: string, args: %sArgs, opts?: base.Options);\n}", r.PatchName)
	m.code.line("    constructor(name, args, opts) { super(true, name, args, opts); }\n};")
	m.types.line("\nexport type %sArgs = base.Partly<%sArgs>;", r.PatchName, r.Name)
}

func (m *module) isInstance(class, token string) {
	m.types.line("    static isInstance(value: unknown): value is %s;", class)
	m.code.line("    static isInstance(value) { return base.hasType(value, %s); }", Quote(token))
}

// optional returns the sign of a parameter that may be left out, if no field is required.
func optional(fields []*model.Field) string {
	if slices.ContainsFunc(fields, func(f *model.Field) bool { return f.Required }) {
		return ""
	}
	return "?"
}

// reference writes a method whose type is as narrow as its value, so that it fits every field that allows the value.
func (m *module) reference(reference model.Reference) {
	types := []string{Key(reference.Name) + ": string"}
	values := []string{Key(reference.Name) + ": name"}
	if reference.Namespace != "" {
		types = append(types, Key(reference.Namespace)+": string")
		values = append(values, Key(reference.Namespace)+": namespace")
	}
	for _, key := range slices.Sorted(maps.Keys(reference.Fixed)) {
		entry := fmt.Sprintf("%s: %s", Key(key), Quote(reference.Fixed[key]))
		types, values = append(types, entry), append(values, entry)
	}
	m.types.comment(indent, prose.ReferenceSummary)
	m.types.line("    %s(): pulumi.Output<{ %s }>;", reference.TypeScriptMethod, strings.Join(types, "; "))
	m.code.line("    %s() { return base.reference(this, (name, namespace) => ({ %s })); }", reference.TypeScriptMethod, strings.Join(values, ", "))
}
