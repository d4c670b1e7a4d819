package golang

import (
	"slices"

	"github.com/dave/jennifer/jen"
)

// The stencils of a family: an Input interface, the types that implement it, and an Output.

// named holds the one blank of most stencils, such as IssuerSpec.
type named struct{ Name string }

// objectStencil goes with the structs Name and NameArgs.
var objectStencil = newStencil(func(t named) []jen.Code { return inputAndOutput(t.Name, t.Name+"Args", t.Name) })

// ptrStencil is the family of an optional object.
var ptrStencil = newStencil(func(t named) []jen.Code {
	args, output, ptr := t.Name+"Args", t.Name+"Output", t.Name+"Ptr"
	return slices.Concat(
		[]jen.Code{
			inputInterface(ptr, "nil, "+args+", "+output+" or "+ptr+"Output"),
			// func NamePtr(v *NameArgs) NamePtrInput { return v }
			documented(ptr + " returns v as an optional input.").
				Func().Id(ptr).Params(jen.Id("v").Op("*").Id(args)).Id(ptr + "Input").Block(jen.Return(jen.Id("v"))),
		},
		toOutput(args, ptr, "Ptr"),
		toOutput(output, ptr, "Ptr"),
		outputType(ptr, "*"+t.Name),
		[]jen.Code{method("o", ptr+"Output", "Elem").Params().Add(returnsAs(output, wire("Elem", jen.Id("o"))))},
	)
})

// collectionBlanks describe a list or a map: TolerationArray, []Toleration, TolerationInput and TolerationOutput.
type collectionBlanks struct{ Name, Plain, ItemInput, ItemOutput string }

var (
	arrayStencil = collectionStencil("list", jen.Index(), "Index", "IntInput")
	mapStencil   = collectionStencil("map", jen.Map(jen.String()), "MapIndex", "StringInput")
)

func collectionStencil(noun string, brackets jen.Code, indexMethod, keyInput string) stencil[collectionBlanks] {
	return newStencil(func(c collectionBlanks) []jen.Code {
		// type Name []ItemInput
		declaration := documented(c.Name + " is a " + noun + " of inputs.").Type().Id(c.Name).Add(brackets).Id(c.ItemInput)
		// func (o NameOutput) Index(key pulumi.IntInput) ItemOutput
		index := method("o", c.Name+"Output", indexMethod).Params(jen.Id("key").Add(pulumi(keyInput))).
			Add(returnsAs(c.ItemOutput, wire("Index", ids("o", "key")...)))
		return slices.Concat([]jen.Code{declaration}, inputAndOutput(c.Name, c.Name, c.Plain), []jen.Code{index})
	})
}

type getterBlanks struct{ Family, Field, FieldOutput string }

// getterStencil is: func (o FamilyOutput) Field() FieldOutput
var getterStencil = newStencil(func(g getterBlanks) []jen.Code {
	return []jen.Code{method("o", g.Family+"Output", g.Field).Params().Add(returnsAs(g.FieldOutput, wire("Field", jen.Id("o"), jen.Lit(g.Field))))}
})

// inputAndOutput returns a whole family. input is the type that users write, and plain that of the resolved value.
func inputAndOutput(family, input, plain string) []jen.Code {
	return slices.Concat(
		[]jen.Code{inputInterface(family, input+" or "+family+"Output"), elementType(input, plain)},
		toOutput(input, family, "Output"),
		outputType(family, plain),
	)
}

// inputInterface is: type FamilyInput interface { pulumi.Input; ToFamilyOutput(); ToFamilyOutputWithContext(…) }
func inputInterface(family, takes string) jen.Code {
	output := family + "Output"
	return documented(family+"Input takes "+takes+".").Type().Id(family+"Input").Interface(
		pulumi("Input"),
		jen.Id("To"+output).Params().Id(output),
		jen.Id("To"+output+"WithContext").Params(contextType()).Id(output),
	)
}

// elementType is: func (Receiver) ElementType() reflect.Type
func elementType(receiver, plain string) jen.Code {
	nilPointer := jen.Parens(jen.Op("*").Id(plain)).Call(jen.Nil())
	return jen.Func().Params(jen.Id(receiver)).Id("ElementType").Params().Qual("reflect", "Type").Block(jen.Return(wire("Type", nilPointer)))
}

// toOutput returns the two methods by which receiver implements FamilyInput. They call a function of package wire.
func toOutput(receiver, family, function string) []jen.Code {
	output := family + "Output"
	return []jen.Code{
		method("i", receiver, "To"+output).Params().Add(returnsAs(output, wire(function, jen.Id("i")))),
		method("i", receiver, "To"+output+"WithContext").Params(jen.Id("ctx").Add(contextType())).
			Add(returnsAs(output, wire(function+"In", ids("ctx", "i")...))),
	}
}

// outputType is: type FamilyOutput struct{ *pulumi.OutputState }, which is also a FamilyInput.
func outputType(family, plain string) []jen.Code {
	output := family + "Output"
	return []jen.Code{
		documented(output + " is an output of " + plain + ".").Type().Id(output).Struct(jen.Op("*").Add(pulumi("OutputState"))),
		elementType(output, plain),
		method("o", output, "To"+output).Params().Id(output).Block(jen.Return(jen.Id("o"))),
		method("o", output, "To"+output+"WithContext").Params(contextType()).Id(output).Block(jen.Return(jen.Id("o"))),
	}
}
