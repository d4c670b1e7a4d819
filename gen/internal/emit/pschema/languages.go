package pschema

import (
	"encoding/json"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/cgstrings"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// settings holds the keys of all the generators' language sections. Each uses some.
type settings struct {
	RespectSchemaVersion bool   `json:"respectSchemaVersion,omitempty"`
	Name                 string `json:"name,omitempty"`
	Compatibility        string `json:"compatibility,omitempty"`

	ModuleNameOverrides map[string]string `json:"moduleNameOverrides,omitempty"`
	InputTypes          string            `json:"inputTypes,omitempty"`
	PyProject           map[string]bool   `json:"pyproject,omitempty"`

	Namespaces        map[string]string `json:"namespaces,omitempty"`
	PackageReferences map[string]string `json:"packageReferences,omitempty"`

	Packages   map[string]string `json:"packages,omitempty"`
	BuildFiles string            `json:"buildFiles,omitempty"`

	TypeOnlyImports bool              `json:"useTypeOnlyReferences,omitempty"`
	Imports         map[string]string `json:"providerNameToModuleName,omitempty"`

	ModuleToPackage map[string]string `json:"moduleToPackage,omitempty"`
	ImportBasePath  string            `json:"importBasePath,omitempty"`
	ResourceForms   bool              `json:"generateResourceContainerTypes,omitempty"`
}

func (s settings) raw() schema.RawMessage {
	text, _ := json.Marshal(s) // Strings and booleans always have a JSON form.
	return text
}

// languages gives each module a legal name in each language.
func languages(pkg *model.Package, folders map[string]string) map[string]schema.RawMessage {
	namespaces, packages := map[string]string{}, map[string]string{}
	for module, folder := range folders {
		parts := strings.Split(folder, "/")
		packages[module] = strings.Join(parts, ".")
		for i, part := range parts {
			parts[i] = cgstrings.UppercaseFirst(part)
		}
		namespaces[module] = strings.Join(parts, ".")
	}
	return map[string]schema.RawMessage{
		"python": settings{RespectSchemaVersion: true, ModuleNameOverrides: folders, InputTypes: "classes-and-dicts", PyProject: map[string]bool{"enabled": true}}.raw(),
		"csharp": settings{RespectSchemaVersion: true, Namespaces: namespaces, PackageReferences: map[string]string{"Pulumi": "3.*"}}.raw(),
		"java":   settings{BuildFiles: "gradle", Packages: packages}.raw(),
		"nodejs": settings{RespectSchemaVersion: true, ModuleToPackage: folders}.raw(),
		"go":     settings{RespectSchemaVersion: true, ImportBasePath: "example.com/" + pkg.Root.Name, ModuleToPackage: folders, ResourceForms: true}.raw(),
	}
}

// propertyLanguages names a field for .NET where capitalising its wire name would not do.
func propertyLanguages(f *model.Field) map[string]schema.RawMessage {
	if f.GoName == "" || f.GoName == cgstrings.UppercaseFirst(f.PortableName()) {
		return nil
	}
	return map[string]schema.RawMessage{"csharp": settings{Name: f.GoName}.raw()}
}
