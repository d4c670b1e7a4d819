package convert

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/crd2sdk/crd2sdk/gen/internal/core"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/golang"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

const pulumiPath = golang.PulumiImport

// Go prints a program as a main package whose function "resources" declares everything.
func Go(p *Program, options golang.Options) ([]byte, error) {
	g := &goPrinter{options: options, file: jen.NewFile("main")}
	g.file.ImportName(pulumiPath, "pulumi")
	g.file.ImportName(pulumiPath+"/config", "config")
	g.file.Func().Id("main").Params().Block(jen.Qual(pulumiPath, "Run").Call(jen.Id("resources"))).Line()
	g.file.Func().Id("resources").Params(jen.Id("ctx").Op("*").Qual(pulumiPath, "Context")).Error().BlockFunc(func(body *jen.Group) {
		g.resources(body, p)
	})
	if g.usesNull {
		g.null()
	}
	var source bytes.Buffer
	err := g.file.Render(&source)
	return source.Bytes(), err
}

type goPrinter struct {
	options golang.Options
	file    *jen.File
	// module is that of the resource being printed, whose path names its values use.
	module *model.Module
	// isStock is set while the constructor is one of pulumi-kubernetes, and usesNull once such a one has got a null.
	isStock, usesNull bool
}

func (g *goPrinter) resources(body *jen.Group, p *Program) {
	if len(p.Secrets) > 0 {
		body.Comment("Secrets stay out of the source. Set each with: pulumi config set --secret KEY")
		body.Id("secrets").Op(":=").Qual(pulumiPath+"/config", "New").Call(jen.Id("ctx"), jen.Lit("")).Line()
	}
	pkg := p.Package
	g.module = pkg.Root
	if p.InstallsCRDs {
		g.create(body, "_", g.name(pkg.Root, "NewCRDs"), pkg.Name+"-crds", jen.Nil())
	}
	if p.Values != nil {
		g.create(body, "_", g.name(pkg.Root, "New"+pkg.Chart.Component), pkg.Name, g.arguments(pkg.Root, pkg.Chart.Component, p.withRemovals()))
	}
	for _, o := range p.Objects {
		g.object(body, o)
	}
	body.Return(jen.Nil())
}

func (g *goPrinter) object(body *jen.Group, o *Object) {
	module, name := o.Core, o.Kind
	var identity []jen.Code
	switch {
	case o.Resource != nil:
		module, name = o.Resource.Module, o.Resource.Name
	case o.Core == nil:
		module, name = &model.Module{Role: model.CoreModule, Path: "apiextensions", Name: "apiextensions"}, "CustomResource"
		identity = []jen.Code{field("ApiVersion", pulumi("String", jen.Lit(o.APIVersion))), field("Kind", pulumi("String", jen.Lit(o.Kind)))}
	}
	g.module, g.isStock = module, o.Resource == nil
	arguments := []jen.Code{g.arguments(module, name, withOverlay(o.Args), identity...)}
	g.create(body, cmp.Or(o.Variable, "_"), g.name(module, "New"+name), o.Name, append(arguments, goOptions(o)...)...)
}

func goOptions(o *Object) (options []jen.Code) {
	if len(o.DependsOn) > 0 {
		options = append(options, pulumi("DependsOn", jen.Index().Qual(pulumiPath, "Resource").ValuesFunc(func(list *jen.Group) {
			for _, needed := range o.DependsOn {
				list.Id(needed.Variable)
			}
		})))
	}
	if o.FormerURN != "" {
		urn := jen.Lit("urn:pulumi:").Op("+").Id("ctx").Dot("Stack").Call().Op("+").Lit("::").Op("+").Id("ctx").Dot("Project").Call().Op("+").Lit("::" + o.FormerURN)
		options = append(options, pulumi("Aliases", jen.Index().Qual(pulumiPath, "Alias").Values(jen.Values(field("URN", pulumi("URN", urn))))))
	}
	if o.ImportID != "" {
		options = append(options, pulumi("Import", pulumi("ID", jen.Lit(o.ImportID))))
	}
	if o.SecretMetadata {
		options = append(options, pulumi("AdditionalSecretOutputs", jen.Index().String().Values(jen.Lit("metadata"))))
	}
	return options
}

// null declares a null for the constructors of pulumi-kubernetes, which do not know the SDK's own.
func (g *goPrinter) null() {
	nothing := pulumi("ToOutput", jen.True()).Dot("ApplyT").Call(jen.Func().Params(jen.Bool()).Any().Block(jen.Return(jen.Nil())))
	g.file.Line().Comment("null is sent as null. Pulumi drops a nil, unless it comes from an output with a dependency.")
	g.file.Func().Id("null").Params(jen.Id("ctx").Op("*").Qual(pulumiPath, "Context")).Qual(pulumiPath, "Output").Block(
		jen.Return(jen.Qual(pulumiPath, "OutputWithDependencies").Call(jen.Id("ctx").Dot("Context").Call(), nothing, jen.Op("&").Qual(pulumiPath, "ResourceState").Values())))
}

func (g *goPrinter) create(body *jen.Group, variable string, constructor *jen.Statement, name string, arguments ...jen.Code) {
	call := jen.List(jen.Id(variable), jen.Err()).Op(":=").Add(constructor).Call(append([]jen.Code{jen.Id("ctx"), jen.Lit(name)}, arguments...)...)
	if failed := jen.Err().Op("!=").Nil(); variable == "_" {
		body.If(call, failed).Block(jen.Return(jen.Err())).Line()
	} else {
		body.Add(call).Line().If(failed).Block(jen.Return(jen.Err())).Line()
	}
}

// name refers to a name of a module, or of Pulumi for none.
func (g *goPrinter) name(m *model.Module, name string) *jen.Statement {
	if m == nil {
		return jen.Qual(pulumiPath, name)
	}
	alias := m.Name
	if m.Role == model.VersionModule {
		alias = strings.ReplaceAll(m.Path, "/", "")
	}
	// The program's own variables and functions are no names for a package.
	if alias[0] <= '9' || slices.Contains([]string{"ctx", "err", "secrets", "resources", "null", "pulumi", "config"}, alias) {
		alias = "sdk" + alias
	}
	g.file.ImportAlias(g.options.Import(m), alias)
	return jen.Qual(g.options.Import(m), name)
}

func pulumi(function string, argument jen.Code) *jen.Statement {
	return jen.Qual(pulumiPath, function).Call(argument)
}

func field(name string, value jen.Code) jen.Code { return jen.Id(name).Op(":").Add(value) }

// composite prints a literal with one element a line.
func composite(elements []jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, elements...)
}

// arguments prints the Args of an object.
func (g *goPrinter) arguments(module *model.Module, name string, v *Value, fields ...jen.Code) jen.Code {
	var others []jen.Code
	for _, entry := range v.Entries {
		if entry.Field == nil {
			others = append(others, jen.Lit(entry.Key).Op(":").Add(g.value(entry.Value)))
		} else {
			fields = append(fields, field(entry.Field.GoName, g.value(entry.Value)))
		}
	}
	if otherType := jen.Qual(pulumiPath, "Map"); len(others) > 0 {
		if name == "CustomResource" && module.Role == model.CoreModule {
			g.file.ImportName(strings.TrimSuffix(core.ImportPrefix, "/"), "kubernetes")
			otherType = jen.Qual(strings.TrimSuffix(core.ImportPrefix, "/"), "UntypedArgs")
		}
		fields = append(fields, field("OtherFields", otherType.Add(composite(others))))
	}
	return jen.Op("&").Add(g.name(module, name+"Args")).Add(composite(fields))
}

// typeName prefers the name of the path to that of the shape, which may come from an unrelated place.
func (g *goPrinter) typeName(t *model.Type) (*model.Module, string) {
	if leaf := t.Leaf(); leaf.Kind == model.Object && !leaf.Shape.IsCore() {
		return g.module, leaf.Name + t.Nesting().Suffix()
	}
	return golang.Form(t, g.module)
}

func (g *goPrinter) value(v *Value) jen.Code {
	switch {
	case v.SecretKey != "":
		return jen.Id("secrets").Dot("RequireSecret").Call(jen.Lit(v.SecretKey))
	case v.Constant != "":
		return g.name(g.module, v.Constant)
	case v.Ref != nil:
		return jen.Id(v.Ref.Target.Variable).Dot(v.Ref.Method).Call()
	case v.Type.Kind == model.Any && g.isStock:
		g.usesNull = true
		return jen.Id("null").Call(jen.Id("ctx"))
	case v.Type.Kind == model.Any:
		return g.name(&model.Module{Path: "readiness", Name: "readiness"}, "Null")
	}
	module, name := g.typeName(v.Type)
	var elements []jen.Code
	switch v.Type.Kind {
	case model.Object:
		return g.arguments(module, name, v)
	case model.List:
		for _, item := range v.Items {
			elements = append(elements, g.value(item))
		}
	case model.Map:
		for _, entry := range v.Entries {
			elements = append(elements, jen.Lit(entry.Key).Op(":").Add(g.value(entry.Value)))
		}
	case model.String:
		return pulumi(name, stringLiteral(v.Literal.Text()))
	default:
		return pulumi(name, jen.Id(string(v.Literal)))
	}
	return g.name(module, name).Add(composite(elements))
}

// stringLiteral keeps a script or a file readable, where a raw string can hold it.
func stringLiteral(text string) jen.Code {
	if strings.Contains(strings.TrimSpace(text), "\n") && strconv.CanBackquote(strings.ReplaceAll(text, "\n", "")) {
		return jen.Id("`" + text + "`")
	}
	return jen.Lit(text)
}
