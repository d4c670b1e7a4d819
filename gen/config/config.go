// Package config describes what to generate. A [Config] comes from crd2sdk.yaml ([Load]), from flags, or from
// a Go caller.
package config

import (
	"path/filepath"

	"github.com/crd2sdk/crd2sdk/gen/diag"
)

// FileName is the configuration that commands read when they are given no flags.
const FileName = "crd2sdk.yaml"

// DefaultVersion is the version of an SDK whose configuration names none.
const DefaultVersion = "0.1.0"

// Config is the content of crd2sdk.yaml.
type Config struct {
	// Name names the root package and the component: "cert-manager" gives certmanager and CertManager.
	Name string `yaml:"name"`
	// Version is the SDK's own semantic version.
	Version string `yaml:"version,omitempty"`
	Chart   Chart  `yaml:"chart,omitempty"`
	// CRDs are files, folders, URLs, "-" for standard input, or "cluster:[CONTEXT]" for a live cluster.
	CRDs   []string `yaml:"crds,omitempty"`
	Select Select   `yaml:"select,omitempty"`

	Go        Go     `yaml:"go,omitempty"`
	NodeJS    NodeJS `yaml:"nodejs,omitempty"`
	Terraform Output `yaml:"terraform,omitempty"`
	Schema    Output `yaml:"schema,omitempty"`

	Overrides  []Override  `yaml:"overrides,omitempty"`
	References []Reference `yaml:"references,omitempty"`

	// File is the file that this was read from, if any. Relative paths start at its folder.
	File string `yaml:"-"`
}

// Chart says where the Helm chart is read, and from where the SDK installs it.
type Chart struct {
	// Ref is a folder, a .tgz file, an oci:// or https:// address, a chart's name in Repo, or a folder in Module.
	Ref string `yaml:"ref,omitempty"`
	// Module is a Go module that holds the chart. A go.mod file of the enclosing repository must require it.
	Module string `yaml:"module,omitempty"`
	// Repo is a chart repository. Beside a chart on disk or in Module, it is only the address to install from.
	Repo string `yaml:"repo,omitempty"`
	// Version is the chart version to read, or to install from Repo.
	Version string `yaml:"version,omitempty"`
	// Constraint bounds the versions that `bump` takes, such as "~1.21".
	Constraint string `yaml:"constraint,omitempty"`
	// Values and Set steer the rendering that finds the chart's CRDs, as Helm's -f and --set do.
	Values []string `yaml:"values,omitempty"`
	Set    []string `yaml:"set,omitempty"`
	// Token replaces the component's Pulumi type token, "<name>:index:<Component>".
	Token string `yaml:"token,omitempty"`
}

// Select keeps part of the CRDs. Entries are patterns as for path.Match; an empty list keeps all.
type Select struct {
	Groups   []string `yaml:"groups,omitempty"`
	Kinds    []string `yaml:"kinds,omitempty"`
	Versions []string `yaml:"versions,omitempty"`
}

// Output is a place to write to.
type Output struct {
	Out string `yaml:"out,omitempty"`
}

// Go configures the Pulumi Go SDK.
type Go struct {
	Out string `yaml:"out,omitempty"`
	// Module makes the output a Go module with this path, in place of packages of the enclosing module.
	Module string `yaml:"module,omitempty"`
}

// NodeJS configures the Pulumi TypeScript SDK.
type NodeJS struct {
	Out string `yaml:"out,omitempty"`
	// Package is the npm package name. It defaults to the SDK's name.
	Package string `yaml:"package,omitempty"`
}

// Override renames or retypes the value at a path.
type Override struct {
	// Path is "values.a.b" for a chart value, or "[group/[version/]]Kind.a.b".
	Path string `yaml:"path"`
	// Name is the type's name.
	Name string `yaml:"name,omitempty"`
	// Field is the field's Go name.
	Field string `yaml:"field,omitempty"`
	// Type replaces the type: "string", "[]integer", "map[string]any", "core/v1.Probe".
	Type string `yaml:"type,omitempty"`

	Pos diag.Pos `yaml:"-"`
}

// Reference declares that the object at Path points at resources of the given kinds.
type Reference struct {
	Path  string   `yaml:"path"`
	Kinds []string `yaml:"kinds"`

	Pos diag.Pos `yaml:"-"`
}

// Resolve returns where a path of the configuration is, seen from the working directory.
func (c *Config) Resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(c.File), filepath.FromSlash(path))
}
