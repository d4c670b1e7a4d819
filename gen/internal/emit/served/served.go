// Package served says how the Pulumi plugin serves an SDK: under which package name, and with which parameter.
package served

import (
	"encoding/json"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/plugin/parameter"
	"github.com/crd2sdk/crd2sdk/templates/go/decide"
)

// The gate's words that a client needs before it has a plugin to ask. A test holds them equal to the runtime's, whose
// package is too slow to start for the generator to link.
const (
	HookPrefix  = "crd2sdk-ready:"
	DeadlineKey = "crd2sdk:deadline"
)

// PluginFile tells Pulumi which plugin a language's package needs.
type PluginFile struct {
	Resource bool   `json:"resource"`
	Name     string `json:"name"`
	Version  string `json:"version"`
	Server   string `json:"server"`
}

// Plugin is that of every SDK.
var Plugin = PluginFile{Resource: true, Name: parameter.Plugin, Version: parameter.PluginVersion, Server: parameter.DownloadURL}

// Package is an SDK as a package of the plugin.
type Package struct {
	pkg  *model.Package
	Name string
}

// Named returns the package of the given name, or of one like it where Pulumi has that name for its own.
func Named(pkg *model.Package, name string) Package {
	if name == "kubernetes" || name == "pulumi" || name == parameter.Plugin {
		name += "-sdk"
	}
	return Package{pkg, name}
}

// ForClient returns the package of a TypeScript or Python SDK. It has the name in the token of the chart's component,
// because the engine passes a component's transforms on to its children only if the plugin keeps its token.
func ForClient(pkg *model.Package) Package {
	if pkg.Chart == nil {
		return Named(pkg, pkg.Name)
	}
	name, _, _ := strings.Cut(pkg.Chart.Token, ":")
	return Named(pkg, name)
}

// ChartToken and CRDsToken are the components' tokens in the package.
func (p Package) ChartToken() string {
	if strings.HasPrefix(p.pkg.Chart.Token, p.Name+":") {
		return p.pkg.Chart.Token
	}
	return p.Name + ":index:" + p.pkg.Chart.Component
}

// CRDsToken is explained at [Package.ChartToken].
func (p Package) CRDsToken() string { return p.Name + ":index:CRDs" }

// ProviderClass names the class of the plugin's provider.
func (p Package) ProviderClass() string {
	if p.pkg.Chart != nil && p.pkg.Chart.Component == "Provider" {
		return "PluginProvider"
	}
	return "Provider"
}

// Manifest describes the package, with its components but not its kinds.
func (p Package) Manifest() parameter.Manifest {
	m := parameter.Manifest{
		Name: p.Name, Version: p.pkg.Version, NotReady: p.pkg.NotReady, Components: Components(p.pkg), Resources: map[string]parameter.Resource{},
	}
	if p.pkg.Chart != nil {
		m.Resources[p.ChartToken()] = parameter.Resource{Role: parameter.Chart}
	}
	if len(p.pkg.Install.Extra) > 0 {
		m.Resources[p.CRDsToken()] = parameter.Resource{Role: parameter.CRDs}
	}
	return m
}

// ClientParameters returns the small parameter that a client registers, which the state holds, and the one with the
// assets, which it sends with each component.
func (p Package) ClientParameters() (small, withAssets []byte, err error) {
	assets, err := Assets(p.pkg)
	if err != nil {
		return nil, nil, err
	}
	if small, err = parameter.Pack(p.Manifest(), nil); err != nil {
		return nil, nil, err
	}
	withAssets, err = parameter.Pack(p.Manifest(), assets)
	return small, withAssets, err
}

// Components returns the tokens under which an SDK's components are saved.
func Components(pkg *model.Package) (tokens []string) {
	for _, token := range []string{pkg.Install.Token, pkg.Install.CRDsToken} {
		if token != "" {
			tokens = append(tokens, token)
		}
	}
	return tokens
}

// Assets returns the files that an install reads, by the paths that it knows them by.
func Assets(pkg *model.Package) (files map[string][]byte, err error) {
	files = map[string][]byte{}
	for name, data := range pkg.Assets {
		files[parameter.AssetsFolder+name] = data
	}
	if len(pkg.Install.Definitions) > 0 {
		files[parameter.AssetsFolder+OutlinesAsset], err = Outlines(pkg.Install)
	}
	return files, err
}

// OutlinesAsset is where an install looks for [Outlines].
const OutlinesAsset = "outlines.json"

// Outlines holds what the chart's templated CRDs store. The runtime needs it where it cannot render the chart.
func Outlines(plan *model.Install) ([]byte, error) {
	outlines := map[string]decide.Outline{}
	for name, manifest := range plan.Definitions {
		var definition struct {
			Spec struct{ Versions decide.Outline }
		}
		// The runtime stops before it writes a CRD whose outline it lacks.
		if json.Unmarshal(manifest, &definition) == nil {
			outlines[name] = definition.Spec.Versions
		}
	}
	data, err := json.Marshal(outlines)
	return append(data, '\n'), err
}
