package golang

import "github.com/dave/jennifer/jen"

// The stencils of resources and components.

// resourceStencil makes a resource or a component an input itself.
var resourceStencil = newStencil(func(r named) []jen.Code {
	return append(inputAndOutput(r.Name, "*"+r.Name, "*"+r.Name), elementType(r.Name+"Args", r.Name+"Args"))
})

// kindBlanks describe a custom resource. APIVersion and Kind are quoted. Options is "opts", and after it
// the other versions of the kind.
type kindBlanks struct{ Name, APIVersion, Kind, State, Options string }

// kindStencil is NewName, whose comment the caller writes, GetName, NameExists and the state that the last two take.
var kindStencil = newStencil(func(k kindBlanks) []jen.Code {
	custom := func(function string, arguments ...string) jen.Code {
		return jen.Qual(customPath, function).Call(ids(append([]string{"ctx", k.APIVersion, k.Kind}, arguments...)...)...)
	}
	unusedState := jen.Id("_").Op("*").Id(k.State)
	return []jen.Code{
		kindFunction(k.Name, custom("Prepare", "name", "args", "r", k.Options)),

		documented("Get"+k.Name+` reads an existing object. Its id is "namespace/name", or the name alone if it has no namespace.`).
			Func().Id("Get"+k.Name).Params(pulumiContext(), jen.Id("name").String(), jen.Id("id").Add(pulumi("IDInput")), unusedState, resourceOptions()).
			Add(returnsResource(k.Name, nil, custom("Get", "name", "id", "r", "opts"))),

		documented(k.Name+"Exists reports whether the cluster has the object with the given id.").
			Func().Id(k.Name+"Exists").Params(pulumiContext(), jen.Id("id").Add(pulumi("StringInput")), unusedState, resourceOptions()).
			Add(pulumi("BoolOutput")).Block(jen.Return(custom("Exists", "id", "opts"))),

		documented(k.State + " is empty: the id alone finds an object.").Type().Id(k.State).Struct(),
		elementType(k.State, k.State),
	}
})

// patchBlanks describe the Patch of a custom resource, as kindBlanks do.
type patchBlanks struct{ Name, Resource, APIVersion, Kind, Options string }

// patchStencil is NewName, on the resource's own types.
var patchStencil = newStencil(func(p patchBlanks) []jen.Code {
	return []jen.Code{
		documented(p.Name + " sets some fields of an object that exists, and leaves the others as they are.").Type().Id(p.Name).Op("=").Id(p.Resource),
		documented(p.Name + "Args are the fields to set. None is required but the object's name.").Type().Id(p.Name + "Args").Op("=").Id(p.Resource + "Args"),
		documented("New" + p.Name + " applies the fields on the server side. Deleting it gives them up, and leaves the object.").
			Add(kindFunction(p.Name, jen.Qual(customPath, "PreparePatch").Call(ids("ctx", p.APIVersion, p.Kind, "name", "args", "r", p.Options)...))),
	}
})

// referenceBlanks describe a Ref method. NameKey and NamespaceKey are quoted, and Fixed is the entries of a map.
type referenceBlanks struct{ Resource, Method, Output, NameKey, NamespaceKey, Fixed string }

// referenceStencil is: func (r *Resource) Method() Output
var referenceStencil = newStencil(func(r referenceBlanks) []jen.Code {
	reference := wire("Reference", jen.Id(r.Output).Values(), jen.Id("r").Dot("Metadata"), jen.Id(r.NameKey), jen.Id(r.NamespaceKey),
		jen.Map(jen.String()).String().Values(jen.Id(r.Fixed)))
	return []jen.Code{
		documented(r.Method + " returns a reference to this resource. A resource that takes it also depends on this one.").
			Add(method("r", "*"+r.Resource, r.Method)).Params().Add(returnsAs(r.Output, reference)),
	}
})

type chartBlanks struct{ Name, StatusOutput string }

// chartStencil is NewName for the chart's component, which hands the values and the Helm options over separately.
var chartStencil = newStencil(func(c chartBlanks) []jen.Code {
	statusType := jen.Id(c.StatusOutput).Values().Dot("ElementType").Call()
	return []jen.Code{
		documented("New" + c.Name + " installs the chart with its CRDs. This SDK's resources for the same provider wait for it.").
			Add(newFunction(c.Name, jen.Id("r").Dot("install").Call(ids("ctx", "name", "*args", "opts")...))),

		method("r", "*"+c.Name, "install").
			Params(pulumiContext(), jen.Id("name").String(), jen.Id("values").Id(c.Name+"Args"), jen.Id("opts").Index().Add(pulumi("ResourceOption"))).
			Error().Block(
			jen.Id("helmOptions").Op(":=").Id("values").Dot("HelmOptions"),
			jen.Id("values").Dot("HelmOptions").Op("=").Nil(),
			jen.List(jen.Id("installed"), jen.Err()).Op(":=").Qual(installPath, "Chart").Call(ids("ctx", "assets", "name", "values", "helmOptions", "r", "opts")...),
			jen.If(jen.Err().Op("==").Nil()).Block(
				jen.Id("r").Dot("Status").Op("=").Id(c.StatusOutput).Call(wire("As", jen.Id("installed").Dot("Status"), statusType, jen.Lit("status"))),
			),
			jen.Return(jen.Err()),
		),
	}
})

// crdsStencil is the whole component for the CRDs that no chart ships.
var crdsStencil = newStencil(func(c named) []jen.Code {
	return []jen.Code{
		documented(c.Name + " is the CustomResourceDefinitions of this SDK that no chart ships.").Type().Id(c.Name).Struct(pulumi("ResourceState")),

		documented(c.Name+"Args are the arguments of [New"+c.Name+"].").Type().Id(c.Name+"Args").Struct(
			jen.Comment("DeleteCrds deletes the CRDs when the component is destroyed, and with them every object of their kinds,"),
			jen.Comment("whoever owns it. By default they stay."),
			jen.Id("DeleteCrds").Bool(),
			jen.Comment(`ExcludeCrds are left alone. Each is a CRD's name, or a pattern such as "*.gateway.networking.k8s.io".`),
			jen.Id("ExcludeCrds").Add(pulumi("StringArrayInput")),
			jen.Comment("OverwriteCrds are written even if the cluster's have fields that these lack, which every object of their"),
			jen.Comment("kinds then loses. Each is a name or a pattern."),
			jen.Id("OverwriteCrds").Add(pulumi("StringArrayInput")),
		),

		documented("New" + c.Name + " creates or upgrades the CRDs. This SDK's resources for the same provider wait for them. args may be nil.").
			Add(newFunction(c.Name, jen.Id("r").Dot("install").Call(ids("ctx", "name", "*args", "opts")...))),

		method("r", "*"+c.Name, "install").
			Params(pulumiContext(), jen.Id("name").String(), jen.Id("args").Id(c.Name+"Args"), jen.Id("opts").Index().Add(pulumi("ResourceOption"))).
			Error().Block(
			jen.List(jen.Id("_"), jen.Err()).Op(":=").Qual(installPath, "CRDs").Call(
				jen.Id("ctx"), jen.Id("assets"), jen.Id("name"), jen.Qual(installPath, "CRDOptions").Call(jen.Id("args")), jen.Id("r"), jen.Id("opts")),
			jen.Return(jen.Err()),
		),
	}
})

// sdkStencil is what every root package has. Version is quoted.
var sdkStencil = newStencil(func(sdk struct{ Version string }) []jen.Code {
	return []jen.Code{
		documented("//go:embed all:"+assetsFolder).Var().Id("assets").Qual("embed", "FS"),
		documented("Version returns the version of this SDK.").Func().Id("Version").Params().String().Block(jen.Return(jen.Id(sdk.Version))),
	}
})

// newFunction is: func NewName(ctx, name, args *NameArgs, opts...) (*Name, error), where args may be nil.
func newFunction(name string, register jen.Code, before ...jen.Code) *jen.Statement {
	defaultArgs := jen.If(jen.Id("args").Op("==").Nil()).Block(jen.Id("args").Op("=").New(jen.Id(name + "Args")))
	for _, statement := range before {
		defaultArgs.Line().Add(statement)
	}
	return jen.Func().Id("New"+name).Params(pulumiContext(), jen.Id("name").String(), jen.Id("args").Op("*").Id(name+"Args"), resourceOptions()).
		Add(returnsResource(name, defaultArgs, register))
}

// kindFunction is a newFunction that calls Pulumi itself. Pulumi saves where that caller was called, and each frame
// above, so a call from deeper down would point at the SDK in place of the program, and swell the state.
func kindFunction(name string, prepare jen.Code) *jen.Statement {
	register := jen.Id("ctx").Dot("RegisterResource").Call(ids("p.Token", "name", "p.Props", "r", "p.Options...")...)
	return newFunction(name, jen.Id("p").Dot("Done").Call(register),
		jen.List(jen.Id("p"), jen.Err()).Op(":=").Add(prepare), jen.If(jen.Err().Op("!=").Nil()).Block(jen.Return(jen.Nil(), jen.Err())))
}

// returnsResource ends a function: it makes a resource r, runs prepare if there is one, and has register fill r in.
func returnsResource(name string, prepare, register jen.Code) *jen.Statement {
	return jen.Params(jen.Op("*").Id(name), jen.Error()).Block(
		jen.Id("r").Op(":=").New(jen.Id(name)),
		prepare,
		jen.If(jen.Err().Op(":=").Add(register), jen.Err().Op("!=").Nil()).Block(jen.Return(jen.Nil(), jen.Err())),
		jen.Return(jen.Id("r"), jen.Nil()),
	)
}
