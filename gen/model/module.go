package model

import (
	"slices"
	"strings"
)

// Role is what a [Module] holds.
type Role uint8

// The roles of a module.
const (
	RootModule    Role = iota // the chart's component and values
	VersionModule             // the resources of one API group and version
	RefsModule                // the reference shapes that all groups share
	CoreModule                // Kubernetes' own types, which pulumi-kubernetes declares
)

// Module is one package of the SDK, or a package of core Kubernetes types.
type Module struct {
	Role Role
	// Group and Version are set for a VersionModule, as are Resources.
	Group, Version string
	Resources      []*Resource
	// Paths lists every object and enum of this module, parents first. Set by lowering.
	Paths []Path
	// Recursions are the fields whose object repeats one of Paths. Set by lowering.
	Recursions []*Field

	// Path is the folder below the SDK's root ("acme/v1"; "" for the root), or below pulumi-kubernetes' ("core/v1").
	// Set by naming, as are the fields below.
	Path string
	// Name is the Go package name.
	Name       string
	TypeScript TypeScriptModule
	// Shapes are declared here, sorted by Name.
	Shapes []*Shape
}

// TypeScriptModule is how a TypeScript program reaches a module.
type TypeScriptModule struct {
	// Group and Version lead from the package's root to a VersionModule, as in acme.v1.
	Group, Version string
	// AtRoot means that the root exports Version too, because the group has the package's name.
	AtRoot bool
	// Namespace holds the module's types in the package's internal files.
	Namespace string
}

// Path is a field that holds an object or an enum, perhaps inside lists and maps.
type Path struct {
	// Text reads like "Certificate.spec.dnsNames"; lists and maps add nothing to it.
	Text  string
	Field *Field
	// Owner is the object that has Field. It is nil for the component's own fields.
	Owner *Type
	// Resource is nil in the root module.
	Resource *Resource
	// Top is the field that the path starts with, and Depth the number of fields in it.
	Top   *Field
	Depth int
}

// JoinPath adds a field's name to the text of a path.
func JoinPath(path, name string) string {
	if name == "" || strings.ContainsAny(name, `./[]" `) {
		return path + `["` + strings.ReplaceAll(strings.ReplaceAll(name, `\`, `\\`), `"`, `\"`) + `"]`
	}
	return path + "." + name
}

// Shape is an object type as it is declared: once, for all paths that have equal fields.
type Shape struct {
	Name   string
	Module *Module
	// KubernetesName is what the API and pulumi-kubernetes' other languages call a core shape. Go adds "Type" to Name
	// where a resource has that name too.
	// It is empty for the few that only Go has.
	KubernetesName string
	// Type is the declaring path's. Its Fields carry the Go names.
	Type *Type
	// Uses lists every path with this shape, the declaring one first. Empty for a core shape.
	Uses []Path
	// Ptr says whether the Ptr form exists.
	Ptr bool
	// Collections are the list and map forms that exist.
	Collections []Collection
}

// Collection is a list or map form of a shape, such as TolerationArray.
type Collection struct {
	Nesting Nesting
	Name    string
}

// ID returns "<module path>.<name>", such as "core/v1.Toleration".
func (s *Shape) ID() string { return s.Module.Path + "." + s.Name }

// IsCore reports whether s is one of Kubernetes' own types. The nil shape is not.
func (s *Shape) IsCore() bool { return s != nil && s.Module.Role == CoreModule }

// Collection returns the name of the form with the given nesting, or "" if there is none.
func (s *Shape) Collection(nesting Nesting) string {
	for _, c := range s.Collections {
		if slices.Equal(c.Nesting, nesting) {
			return c.Name
		}
	}
	return ""
}
