package golang

import "github.com/dave/jennifer/jen"

// In these stencils slot 1 is the name of the family: "IssuerSpec", "IssuerSpecArray" or "Issuer".

func pulumi(name string) *jen.Statement { return jen.Qual(pulumiPath, name) }

func wire(name string, arguments ...jen.Code) *jen.Statement {
	return jen.Qual(wirePath, name).Call(arguments...)
}

// method returns a method on self whose body converts one call's result to the result type.
func method(self *jen.Statement, name string, parameter jen.Code, result string, call jen.Code) jen.Code {
	return jen.Func().Params(self).Id(name).Params(parameter).Id(result).Block(jen.Return(jen.Id(result).Call(call)))
}

func contextParameter() jen.Code { return jen.Id("ctx").Qual(contextPath, "Context") }

func elementType(receiver, element string) jen.Code {
	return jen.Func().Params(jen.Id(receiver)).Id("ElementType").Params().Qual(reflectPath, "Type").Block(
		jen.Return(wire("Type", jen.Parens(jen.Op("*").Id(element)).Call(jen.Nil()))))
}

func inputInterface(family, doc string) jen.Code {
	output := family + "Output"
	return jen.Comment(family+"Input takes "+doc+".").Line().Type().Id(family+"Input").Interface(
		pulumi("Input"),
		jen.Id("To"+output).Params().Id(output),
		jen.Id("To"+output+"WithContext").Params(jen.Qual(contextPath, "Context")).Id(output),
	)
}

// conversions returns the methods by which receiver implements a family's Input, through a function of wire.
func conversions(receiver, family, function string) []jen.Code {
	output := family + "Output"
	return []jen.Code{
		method(jen.Id("i").Id(receiver), "To"+output, nil, output, wire(function, jen.Id("i"))),
		method(jen.Id("i").Id(receiver), "To"+output+"WithContext", contextParameter(), output, wire(function+"In", jen.Id("ctx"), jen.Id("i"))),
	}
}

func outputType(family, element string) []jen.Code {
	output := family + "Output"
	self := func() *jen.Statement { return jen.Func().Params(jen.Id("o").Id(output)) }
	return []jen.Code{
		jen.Type().Id(output).Struct(jen.Op("*").Add(pulumi("OutputState"))),
		elementType(output, element),
		self().Id("To" + output).Params().Id(output).Block(jen.Return(jen.Id("o"))),
		self().Id("To" + output + "WithContext").Params(jen.Qual(contextPath, "Context")).Id(output).Block(jen.Return(jen.Id("o"))),
	}
}

// inputAndOutput returns a family whose usual input is of type receiver.
func inputAndOutput(receiver, element string) []jen.Code {
	declarations := []jen.Code{inputInterface(slot1, "a "+receiver+" or a "+slot1+"Output"), elementType(receiver, element)}
	declarations = append(declarations, conversions(receiver, slot1, "Output")...)
	return append(declarations, outputType(slot1, element)...)
}

var objectStencil = newStencil(func() []jen.Code { return inputAndOutput(slot1+"Args", slot1) })

var resourceStencil = newStencil(func() []jen.Code {
	return append(inputAndOutput("*"+slot1, "*"+slot1), elementType(slot1+"Args", slot1+"Args"))
})

var ptrStencil = newStencil(func() []jen.Code {
	const ptr = slot1 + "Ptr"
	declarations := []jen.Code{
		inputInterface(ptr, "nil, a "+slot1+"Args or an output"),
		jen.Func().Id(ptr).Params(jen.Id("v").Op("*").Id(slot1 + "Args")).Id(ptr + "Input").Block(jen.Return(jen.Id("v"))),
	}
	declarations = append(declarations, conversions(slot1+"Args", ptr, "Ptr")...)
	declarations = append(declarations, conversions(slot1+"Output", ptr, "Ptr")...)
	declarations = append(declarations, outputType(ptr, "*"+slot1)...)
	return append(declarations, method(jen.Id("o").Id(ptr+"Output"), "Elem", nil, slot1+"Output", wire("Elem", jen.Id("o"))))
})

// collectionStencil takes the family, its plain type, and the input and the output of an item.
func collectionStencil(key jen.Code, index, keyInput string) stencil {
	return newStencil(func() []jen.Code {
		declarations := append([]jen.Code{jen.Type().Id(slot1).Add(key).Id(slot3)}, inputAndOutput(slot1, slot2)...)
		return append(declarations, method(jen.Id("o").Id(slot1+"Output"), index, jen.Id("key").Add(pulumi(keyInput)), slot4, wire("Index", jen.Id("o"), jen.Id("key"))))
	})
}

var (
	arrayStencil = collectionStencil(jen.Index(), "Index", "IntInput")
	mapStencil   = collectionStencil(jen.Map(jen.String()), "MapIndex", "StringInput")
)

// getterStencil takes the family, the field's name and its output.
var getterStencil = newStencil(func() []jen.Code {
	return []jen.Code{method(jen.Id("o").Id(slot1+"Output"), slot2, nil, slot3, wire("Field", jen.Id("o"), jen.Lit(slot2)))}
})

// constructor returns a function that makes a slot 1 by the given call, which sees the new resource as r.
func constructor(name string, parameters []jen.Code, before, call jen.Code) jen.Code {
	parameters = append([]jen.Code{jen.Id("ctx").Op("*").Add(pulumi("Context")), jen.Id("name").String()}, parameters...)
	return jen.Func().Id(name).Params(append(parameters, jen.Id("opts").Op("...").Add(pulumi("ResourceOption")))...).
		Params(jen.Op("*").Id(slot1), jen.Error()).Block(
		jen.Id("r").Op(":=").New(jen.Id(slot1)),
		before,
		jen.If(jen.Err().Op(":=").Add(call), jen.Err().Op("!=").Nil()).Block(jen.Return(jen.Nil(), jen.Err())),
		jen.Return(jen.Id("r"), jen.Nil()),
	)
}

func argsParameter() jen.Code { return jen.Id("args").Op("*").Id(slot1 + "Args") }

func defaultArgs() *jen.Statement {
	return jen.If(jen.Id("args").Op("==").Nil()).Block(jen.Id("args").Op("=").New(jen.Id(slot1 + "Args")))
}

// constructorsStencil takes the resource's name, its quoted apiVersion and kind, and its state type.
var constructorsStencil = newStencil(func() []jen.Code {
	call := func(function, subject string) jen.Code {
		return jen.Qual(customPath, function).Call(jen.Id("ctx"), jen.Id(slot2), jen.Id(slot3), jen.Id("name"), jen.Id(subject), jen.Id("r"), jen.Id("opts"))
	}
	return []jen.Code{
		constructor("New"+slot1, []jen.Code{argsParameter()}, defaultArgs(), call("Register", "args")),
		jen.Comment("Get" + slot1 + ` reads an existing object. Its id is "namespace/name", or the name alone if it has no namespace.`).Line().
			Add(constructor("Get"+slot1, []jen.Code{jen.Id("id").Add(pulumi("IDInput")), jen.Id("_").Op("*").Id(slot4)}, nil, call("Get", "id"))),
		jen.Comment(slot1+"Exists reports whether the cluster has the object with the given id.").Line().Func().Id(slot1+"Exists").Params(
			jen.Id("ctx").Op("*").Add(pulumi("Context")), jen.Id("id").Add(pulumi("StringInput")), jen.Id("_").Op("*").Id(slot4), jen.Id("opts").Op("...").Add(pulumi("ResourceOption")),
		).Add(pulumi("BoolOutput")).Block(jen.Return(jen.Qual(customPath, "Exists").Call(jen.Id("ctx"), jen.Id(slot2), jen.Id(slot3), jen.Id("id"), jen.Id("opts")))),
		jen.Comment(slot4 + " is empty: the id alone finds an object.").Line().Type().Id(slot4).Struct(),
		elementType(slot4, slot4),
	}
})

// referenceStencil takes the resource's name, the method's, the output, the quoted keys and the fixed fields.
var referenceStencil = newStencil(func() []jen.Code {
	return []jen.Code{jen.Comment(slot2 + " returns a reference to this resource. A resource that takes it also depends on this one.").Line().Add(
		method(jen.Id("r").Op("*").Id(slot1), slot2, nil, slot3, wire("Reference",
			jen.Id(slot3).Values(), jen.Id("r").Dot("Metadata"), jen.Id(slot4), jen.Map(jen.String()).String().Values(jen.Id(slot5)))))}
})
