// Package model is the typed description of one SDK. The readers build it, package names decorates it with
// identifiers and shared shapes, and emitters read it and nothing else. Start at [Package].
package model

import "github.com/crd2sdk/crd2sdk/gen/diag"

// Package is one SDK.
type Package struct {
	// Name is the configured name, such as "cert-manager".
	Name string
	// Version is the SDK's own semantic version, with no "v".
	Version string
	// Chart is nil for an SDK made from CRDs alone.
	Chart *Chart
	// CRDs are sorted by Name.
	CRDs []*CRD
	// Assets are what the SDK needs at run time to install the chart and the CRDs, by slash-separated path.
	// Every language ships the same ones.
	Assets map[string][]byte
	// Install is the plan that Assets hold, as a value.
	Install *Install

	// Root holds the chart's component and values. Set by package names, as are the fields below.
	Root *Module
	// Refs holds the reference shapes that all groups share. Nil when there is none.
	Refs *Module
	// Modules has one entry for each group and version, by group and then from the preferred version down.
	// A module uses shapes of its own, of earlier modules of its group, of Refs, and core ones.
	Modules []*Module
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
	// Manifest is the whole definition as JSON, less status and server-set metadata.
	Manifest []byte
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

	// Name is the resource's type name. Set by package names, as are the fields below.
	Name string
	// StateName names the empty state argument of the getter.
	StateName string
	Module    *Module
	// References are the shapes that can point at this resource. The first is Ref().
	References []Reference
}

// APIVersion returns "<group>/<version>".
func (r *Resource) APIVersion() string { return r.CRD.Group + "/" + r.Version }

// Token returns the Pulumi type token that the Kubernetes provider serves.
func (r *Resource) Token() string { return "kubernetes:" + r.APIVersion() + ":" + r.CRD.Kind }

// Reference is a method that returns a pointer to its resource, in a shape that other kinds' fields take.
type Reference struct {
	// Method is "Ref", or "RefAs..." for further shapes.
	Method string
	Shape  *Shape
	// Name and Namespace are the wire names of the fields that take the object's own. Namespace may be empty.
	Name, Namespace string
	// Fixed maps the other wire names to their values: kind, group or apiVersion.
	Fixed map[string]string
}

// Module is one Go package of the SDK, or a package of core Kubernetes types.
type Module struct {
	// Group and Version are empty for the root and for Refs.
	Group, Version string
	// Path is the folder below the SDK's root ("acme/v1"; "" for the root), or below pulumi-kubernetes' ("core/v1").
	Path string
	// Name is the Go package name.
	Name string
	Core bool

	Resources []*Resource
	// Shapes are declared here, sorted by Name.
	Shapes []*Shape
	// Paths lists every object and enum at a path of this module, parents first.
	Paths []Path
}

// Path is a named place in a module.
type Path struct {
	// Text reads like "Certificate.spec.dnsNames"; lists and maps add nothing to it.
	Text string
	// Field holds the value, perhaps inside lists and maps: Field.Type.Leaf() is the named type.
	Field *Field
}

// Shape is an object type as it is declared: once, for all paths that have equal fields.
type Shape struct {
	Name   string
	Module *Module
	// Type is the declaring path's. Its Fields carry the Go names.
	Type *Type
	// Uses lists every path with this shape, the declaring one first. Empty for a core shape.
	Uses []Path
	// Ptr says whether the Ptr form exists.
	Ptr bool
	// Collections maps each nesting that exists (see [Type.Leaf]) to its type name: "Array" to "TolerationArray".
	Collections map[string]string
}

// ID returns "<module path>.<name>", such as "core/v1.Toleration".
func (s *Shape) ID() string { return s.Module.Path + "." + s.Name }
