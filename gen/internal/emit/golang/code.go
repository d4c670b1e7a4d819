package golang

import (
	"github.com/dave/jennifer/jen"

	gotemplates "github.com/crd2sdk/crd2sdk/templates/go"
)

// PulumiImport is the import path of Pulumi's Go SDK.
const PulumiImport = pulumiModule + "/go/pulumi"

// The packages of the runtime that stencils call.
const (
	customPath  = gotemplates.ImportPath + "/custom"
	installPath = gotemplates.ImportPath + "/install"
	wirePath    = gotemplates.ImportPath + "/wire"
)

// pulumi is: pulumi.Name
func pulumi(name string) *jen.Statement { return jen.Qual(PulumiImport, name) }

// wire is: wire.Function(arguments)
func wire(function string, arguments ...jen.Code) *jen.Statement {
	return jen.Qual(wirePath, function).Call(arguments...)
}

// documented starts a declaration that has a comment.
func documented(comment string) *jen.Statement { return jen.Comment(comment).Line() }

// method starts: func (receiver Type) Name
func method(receiver, receiverType, name string) *jen.Statement {
	return jen.Func().Params(jen.Id(receiver).Id(receiverType)).Id(name)
}

// returnsAs ends a function: Result { return Result(value) }
func returnsAs(result string, value jen.Code) *jen.Statement {
	return jen.Id(result).Block(jen.Return(jen.Id(result).Call(value)))
}

func contextType() jen.Code { return jen.Qual("context", "Context") }

func pulumiContext() jen.Code { return jen.Id("ctx").Op("*").Add(pulumi("Context")) }

func resourceOptions() jen.Code { return jen.Id("opts").Op("...").Add(pulumi("ResourceOption")) }

// ids is a list of plain identifiers.
func ids(names ...string) []jen.Code {
	codes := make([]jen.Code, len(names))
	for i, name := range names {
		codes[i] = jen.Id(name)
	}
	return codes
}
