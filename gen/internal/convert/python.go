package convert

import (
	"slices"
	"strings"

	generator "github.com/pulumi/pulumi/pkg/v3/codegen/python"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/python"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Python prints a program as the __main__.py of a Pulumi project.
func Python(p *Program, options python.Options) []byte {
	pkg := p.Package
	py := &pyPrinter{alias: python.Identifier(pkg.Root.Name), imports: map[string]bool{}}
	if slices.Contains([]string{"k8s", "pulumi", "secrets"}, py.alias) {
		py.alias = "sdk"
	}
	py.sdkImport = "import " + python.PackageName(pkg, options) + " as " + py.alias

	var statements []string
	if len(p.Secrets) > 0 {
		statements = append(statements, "# Secrets stay out of the source. Set each with: pulumi config set --secret KEY\nsecrets = "+py.pulumi("Config()"))
	}
	if p.InstallsCRDs {
		statements = append(statements, py.sdk("CRDs")+"("+python.Quote(pkg.Name+"-crds")+")")
	}
	if p.Values != nil {
		arguments := append([]string{python.Quote(pkg.Name)}, py.arguments(p.withRemovals())...)
		statements = append(statements, block(py.sdk(python.Identifier(pkg.Chart.Component))+"(", arguments, ")", ""))
	}
	for _, o := range p.Objects {
		statements = append(statements, py.resource(o))
	}

	var imports []string
	for _, line := range []string{pulumiImport, kubernetesImport, py.sdkImport} {
		if py.imports[line] {
			imports = append(imports, line)
		}
	}
	return []byte(strings.Join(imports, "\n") + "\n\n" + strings.Join(statements, "\n\n") + "\n")
}

const (
	pulumiImport     = "import pulumi"
	kubernetesImport = "import pulumi_kubernetes as k8s"
)

type pyPrinter struct {
	alias, sdkImport string
	imports          map[string]bool
	// foreign is set within a resource that is not the SDK's, where None is a null. onWire is set where fields keep
	// their names on the wire.
	foreign, onWire bool
}

func (py *pyPrinter) sdk(member string) string {
	py.imports[py.sdkImport] = true
	return py.alias + "." + member
}

func (py *pyPrinter) pulumi(member string) string {
	py.imports[pulumiImport] = true
	return "pulumi." + member
}

func (py *pyPrinter) resource(o *Object) string {
	py.foreign, py.onWire = o.Resource == nil, o.Resource == nil && o.Core == nil
	class, arguments := "", []string{python.Quote(o.Name)}
	switch {
	case o.Resource != nil:
		class = py.sdk(strings.ReplaceAll(python.Folder(o.Resource.Module), "/", ".") + "." + python.Identifier(o.Resource.Name))
		arguments = append(arguments, py.arguments(o.Args)...)
	case o.Core != nil:
		class, py.imports[kubernetesImport] = "k8s."+strings.ReplaceAll(o.Core.Path, "/", ".")+"."+o.Kind, true
		arguments = append(arguments, py.arguments(o.Args)...)
	default:
		// The Kubernetes package's CustomResource takes no top-level field but spec.
		identity := []string{`"apiVersion": ` + python.Quote(o.APIVersion), `"kind": ` + python.Quote(o.Kind)}
		class, arguments = py.pulumi("CustomResource"), []string{
			python.Quote("kubernetes:" + o.APIVersion + ":" + o.Kind), python.Quote(o.Name), block("{", append(identity, py.entries(o.Args.Entries, blockIndent)...), "}", blockIndent),
		}
	}
	if options := py.options(o); len(options) > 0 {
		arguments = append(arguments, "opts="+py.pulumi("ResourceOptions("+strings.Join(options, ", ")+")"))
	}
	if o.Variable != "" {
		class = generator.PyName(o.Variable) + " = " + class
	}
	return block(class+"(", arguments, ")", "")
}

func (py *pyPrinter) options(o *Object) (options []string) {
	var needed []string
	for _, other := range o.DependsOn {
		needed = append(needed, generator.PyName(other.Variable))
	}
	if len(needed) > 0 {
		options = append(options, "depends_on=["+strings.Join(needed, ", ")+"]")
	}
	if o.FormerURN != "" {
		options = append(options, `aliases=[f"urn:pulumi:{pulumi.get_stack()}::{pulumi.get_project()}::" + `+python.Quote(o.FormerURN)+"]")
	}
	if o.ImportID != "" {
		options = append(options, "import_="+python.Quote(o.ImportID))
	}
	if o.SecretMetadata {
		options = append(options, `additional_secret_outputs=["metadata"]`)
	}
	return options
}

// arguments prints the top-level fields of a resource or a component.
func (py *pyPrinter) arguments(v *Value) (printed []string) {
	var others []Entry
	for _, entry := range v.Entries {
		if entry.Field == nil {
			others = append(others, entry)
		} else {
			printed = append(printed, python.FieldName(entry.Field)+"="+py.value(entry.Value, blockIndent))
		}
	}
	if len(others) > 0 {
		printed = append(printed, "other_fields="+block("{", py.entries(others, blockIndent), "}", blockIndent))
	}
	return printed
}

func (py *pyPrinter) entries(entries []Entry, indent string) (printed []string) {
	for _, entry := range entries {
		key := entry.Key
		if entry.Field != nil && !py.onWire {
			key = python.FieldName(entry.Field)
		}
		printed = append(printed, python.Quote(key)+": "+py.value(entry.Value, indent+blockIndent))
	}
	return printed
}

func (py *pyPrinter) value(v *Value, indent string) string {
	switch {
	case v.SecretKey != "":
		return "secrets.require_secret(" + python.Quote(v.SecretKey) + ")"
	case v.Ref != nil:
		return generator.PyName(v.Ref.Target.Variable) + "." + python.MethodName(v.Ref.Reference) + "()"
	case (v.Forced || v.Type.Kind == model.Any) && py.foreign:
		return "None"
	case v.Forced || v.Type.Kind == model.Any:
		return py.sdk("readiness.NULL")
	case v.Type.Kind == model.Object || v.Type.Kind == model.Map:
		return block("{", py.entries(v.Entries, indent), "}", indent)
	case v.Type.Kind != model.List:
		return python.Literal(v.Literal)
	}
	items := make([]string, len(v.Items))
	for i, item := range v.Items {
		items[i] = py.value(item, indent+blockIndent)
	}
	if line := strings.Join(items, ", "); len(line) <= 60 && !strings.Contains(line, "\n") {
		return "[" + line + "]"
	}
	return block("[", items, "]", indent)
}
