// Package model is the typed description of one SDK. Three stages build it: readers give the types, lowering
// applies overrides and finds core types, equal objects and references, and naming settles every language's
// identifiers. Emitters read it and nothing else. Start at [Package].
package model

import (
	"slices"

	"github.com/crd2sdk/crd2sdk/gen/diag"
)

// Package is one SDK.
type Package struct {
	// Name is the configured name, such as "cert-manager".
	Name string
	// Version is the SDK's own semantic version, with no "v".
	Version string
	About   About
	// NotReady has the operator's own wordings for "not ready yet", as regular expressions.
	NotReady []string
	// Chart is nil for an SDK made from CRDs alone.
	Chart *Chart
	// CRDs are sorted by Name.
	CRDs []*CRD
	// Assets are what the SDK needs at run time to install the chart and the CRDs, by slash-separated path.
	// Every language ships the same ones.
	Assets map[string][]byte
	// Install is the plan that Assets hold, as a value.
	Install *Install
	// Embedded lists the files in the SDK's own copy of the chart, if it has one, and LeftOut the chart's other files.
	Embedded, LeftOut []string

	// ChosenPackages are the groups whose packages the configuration names. Set by lowering.
	ChosenPackages []ChosenPackage
	// Root holds the chart's component and values. Set by lowering, as is Modules.
	Root *Module
	// Refs holds the reference shapes that all groups share. Set by naming, unless there is none.
	Refs *Module
	// Modules has one entry for each group and version, by group and then from the preferred version down.
	// A module uses shapes of its own, of earlier modules of its group, of Refs, and core ones.
	Modules []*Module
}

// About is what a published package says of itself. All of it is optional.
type About struct {
	Description, Author, Repository, Homepage string
	// License is an SPDX expression, and LicenseText the whole licence.
	License, LicenseText string
	Keywords             []string
}

// ChosenPackage is a name for an API group's package, and where it was chosen.
type ChosenPackage struct {
	Group, Name string
	Pos         diag.Pos
}

// ExtraCRDs returns the CRDs that the chart, if there is one, does not ship. An SDK with any has a component for them.
func (p *Package) ExtraCRDs() []*CRD {
	return slices.DeleteFunc(slices.Clone(p.CRDs), func(c *CRD) bool {
		return c.Rendered || p.Chart != nil && slices.Contains(p.Chart.Ships, c.Name)
	})
}

// CRD is one CustomResourceDefinition.
type CRD struct {
	// Name is "<plural>.<group>".
	Name        string
	Group, Kind string
	Namespaced  bool
	Pos         diag.Pos
	// Versions are the served and selected ones.
	Versions []*Resource
	// AllVersions names every version of the definition.
	AllVersions []string
	// Manifest is the whole definition as JSON, less status and server-set metadata.
	Manifest []byte
	// Rendered means that a chart's template wrote Manifest. It may hold the values of this run, so no SDK ships it.
	Rendered bool
	// Optional means that the chart has it only with other values than its defaults.
	Optional bool
}

// Resource is one version of a kind.
type Resource struct {
	CRD         *CRD
	Version     string
	Description string
	// Deprecated is the deprecation warning, if any.
	Deprecated string
	// Type is an Object with the root fields other than apiVersion, kind and metadata. It has no Shape.
	Type *Type

	// Inputs are the root fields that a program sets: apiVersion, kind, metadata, and those of Type but the status.
	// Outputs are those that it reads back, where Required means always present. Set by lowering, as is Module.
	Inputs, Outputs []*Field
	Module          *Module

	// Name is the resource's type name in every Pulumi language. Set by naming, as are the fields below.
	Name string
	// PatchName is that of the resource which sets some fields of an object that exists.
	PatchName string
	// StateName names the empty state argument of the getter.
	StateName string
	// References are the shapes that can point at this resource. The first is Ref().
	References []Reference
	// TypeScriptMembers are the Outputs that the class declares itself. The names of the others are in use there.
	TypeScriptMembers []*Field
	// TerraformModule is the folder of the kind's module, below "modules".
	TerraformModule string
}

// APIVersion returns "<group>/<version>".
func (r *Resource) APIVersion() string { return r.CRD.Group + "/" + r.Version }

// Token returns the Pulumi type token that the Kubernetes provider serves.
func (r *Resource) Token() string { return "kubernetes:" + r.APIVersion() + ":" + r.CRD.Kind }

// Reference is a method that returns a pointer to its resource, in a shape that other kinds' fields take.
type Reference struct {
	// Method is "Ref", or "RefAs..." for further shapes.
	Method string
	// TypeScriptMethod and TerraformOutput are its names there.
	TypeScriptMethod, TerraformOutput string
	Shape                             *Shape
	// Name and Namespace are the wire names of the fields that take the object's own. Namespace may be empty.
	Name, Namespace string
	// Fixed maps the other wire names to their values: kind, group or apiVersion.
	Fixed map[string]string
}
