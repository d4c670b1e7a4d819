// Package config describes what to generate. A [Config] comes from crd2sdk.yaml ([Load]), from flags, or from
// a Go caller.
package config

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/paths"
)

// FileName is the configuration that commands read when they are given no flags.
const FileName = "crd2sdk.yaml"

// Inputs that are not paths.
const (
	// Stdin names standard input.
	Stdin = "-"
	// ClusterPrefix names a live cluster. A kubeconfig context may follow it.
	ClusterPrefix = "cluster:"
)

// DefaultVersion is the version of an SDK whose configuration names none.
const DefaultVersion = "0.1.0"

// Config is one SDK of crd2sdk.yaml.
type Config struct {
	// Name names the root package and the component: "cert-manager" gives certmanager and CertManager.
	Name string `yaml:"name"`
	// Version is the SDK's own semantic version.
	Version string `yaml:"version,omitempty"`
	Chart   Chart  `yaml:"chart,omitempty"`
	// CRDs are files, folders, URLs, "-" for standard input, or "cluster:[CONTEXT]" for a live cluster.
	// In a URL, {version} and {appVersion} stand for the chart's, or {version} for that of Upstream.
	CRDs     []string `yaml:"crds,omitempty"`
	Select   Select   `yaml:"select,omitempty"`
	Upstream Upstream `yaml:"upstream,omitempty"`

	Go         Go     `yaml:"go,omitempty"`
	NodeJS     NodeJS `yaml:"nodejs,omitempty"`
	Python     Python `yaml:"python,omitempty"`
	Terraform  Output `yaml:"terraform,omitempty"`
	Schema     Output `yaml:"schema,omitempty"`
	JSONSchema Output `yaml:"jsonschema,omitempty"`
	Docs       Output `yaml:"docs,omitempty"`

	Package Package `yaml:"package,omitempty"`
	Bump    Bump    `yaml:"bump,omitempty"`

	Readiness Readiness `yaml:"readiness,omitempty"`

	Overrides  []Override  `yaml:"overrides,omitempty"`
	References []Reference `yaml:"references,omitempty"`

	// File is the file that this was read from, if any. Relative paths start at its folder.
	File string `yaml:"-"`

	// positions holds where each key of File is, by a path such as "chart.ref" or "crds[1]".
	positions map[string]diag.Pos
	// list has all the SDKs of File, if that has the key "sdks".
	list []*Config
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
	// Lenient lets a pattern match nothing, as it may on one side of a comparison.
	Lenient bool `yaml:"-"`
}

// Readiness adds to what the SDK's resources wait for.
type Readiness struct {
	// NotReady has regular expressions for the errors with which this operator says that it is still starting.
	NotReady []string `yaml:"notReady,omitempty"`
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
	// Renamed is set by a bump that gives Module a new major version, and go.mod with it once all has rendered.
	Renamed bool `yaml:"-"`
}

// NodeJS configures the Pulumi TypeScript SDK.
type NodeJS struct {
	Out string `yaml:"out,omitempty"`
	// Package is the npm package name. It defaults to the SDK's name.
	Package string `yaml:"package,omitempty"`
}

// Python configures the Pulumi Python SDK.
type Python struct {
	Out string `yaml:"out,omitempty"`
	// Package is the name that programs import. It defaults to "pulumi_" and the SDK's name, with underscores.
	Package string `yaml:"package,omitempty"`
}

// Override renames, retypes or adds the value at a path, or names the package of an API group.
type Override struct {
	// Path is "values.a.b" for a chart value, or "[group/[version/]]Kind.a.b".
	Path string `yaml:"path,omitempty"`
	// Name is the type's name.
	Name string `yaml:"name,omitempty"`
	// Field is the field's Go name.
	Field string `yaml:"field,omitempty"`
	// Type replaces the type: "string", "[]integer", "map[string]any", "core/v1.Probe".
	Type string `yaml:"type,omitempty"`
	// Add declares a chart value of this Type that the chart does not show.
	Add bool `yaml:"add,omitempty"`

	// Group and Package, in place of all the above, give an API group's package its name.
	Group   string `yaml:"group,omitempty"`
	Package string `yaml:"package,omitempty"`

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

// FromWorkingDirectory is the reverse of [Config.Resolve], for an input that may also be a URL or standard input.
func (c *Config) FromWorkingDirectory(ref string) string {
	if !IsPath(ref) || filepath.IsAbs(ref) {
		return ref
	}
	return paths.Relative(c.Resolve("."), ref)
}

// SDKVersion returns the SDK's own version, with no "v".
func (c *Config) SDKVersion() string {
	return strings.TrimPrefix(cmp.Or(c.Version, DefaultVersion), "v")
}

// SetInput makes ref the only input: a chart if it is one, and CRDs otherwise.
func (c *Config) SetInput(ref string) {
	_, err := os.Stat(filepath.Join(c.Resolve(ref), "Chart.yaml"))
	path, _, _ := strings.Cut(ref, "?")
	if err == nil || IsOCI(ref) || isArchive(path) || c.Chart.Repo != "" && IsPath(ref) {
		c.Chart.Ref, c.CRDs = ref, nil
	} else {
		c.Chart, c.CRDs = Chart{}, []string{ref}
	}
}

// IsRemote reports whether the chart is read from an address, a repository or a registry.
func (c Chart) IsRemote() bool {
	// Beside a repository, a bare word is a chart's name even if a folder is called the same: often the output is.
	inRepo := c.Repo != "" && !strings.ContainsAny(c.Ref, `/\`) && !strings.HasPrefix(c.Ref, ".") && !isArchive(c.Ref)
	return c.Module == "" && (IsURL(c.Ref) || inRepo)
}

// IsURL reports whether ref is an address and not a path.
func IsURL(ref string) bool { return strings.Contains(ref, "://") }

// IsOCI reports whether ref is an address in an OCI registry.
func IsOCI(ref string) bool { return strings.HasPrefix(ref, "oci://") }

// IsPath reports whether an entry of CRDs or Chart.Values names a file or folder.
func IsPath(ref string) bool {
	return !IsURL(ref) && ref != Stdin && !strings.HasPrefix(ref, ClusterPrefix)
}

func isArchive(path string) bool {
	return strings.HasSuffix(path, ".tgz") || strings.HasSuffix(path, ".tar.gz")
}
