// Package parameter is what the generator tells the Pulumi plugin about one SDK: a zip archive of a [Manifest] and,
// where the plugin needs them, the SDK's assets and its schema.
package parameter

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/klauspost/compress/zip"
)

const (
	// Plugin is the plugin's name, and DownloadURL where Pulumi finds its releases.
	Plugin      = "crd2sdk"
	DownloadURL = "github://api.github.com/crd2sdk/crd2sdk"

	// Protocol rises whenever an SDK needs something that older plugins lack. PluginVersion is the first release that has it.
	Protocol      = 1
	PluginVersion = "0.1.0"

	// SchemaFile is the package's schema, less the parameter itself.
	SchemaFile = "schema.json"
	// AssetsFolder is where the install looks for the SDK's assets.
	AssetsFolder = "internal/assets/"

	manifestFile = "manifest.json"
)

// Manifest describes a package of the plugin.
type Manifest struct {
	Protocol      int    `json:"protocol"`
	PluginVersion string `json:"pluginVersion"`
	// Name and Version are the package's.
	Name    string `json:"name"`
	Version string `json:"version"`
	// Components are the type tokens under which the SDK's components are saved.
	Components []string `json:"components,omitempty"`
	NotReady   []string `json:"notReady,omitempty"`
	// Resources are what the plugin constructs, by the package's tokens.
	Resources map[string]Resource `json:"resources,omitempty"`
	// Types has the objects in which some field, at any depth, has another name in the package than on the wire.
	Types map[string]Renames `json:"types,omitempty"`
}

// Role is what sort of resource a token stands for.
type Role string

// The roles.
const (
	Chart Role = "chart"
	CRDs  Role = "crds"
	Kind  Role = "kind"
	Patch Role = "patch"
)

// Resource is one token of a package.
type Resource struct {
	Role    Role    `json:"role"`
	Renames Renames `json:"renames,omitempty"`

	// These describe a Kind or a Patch. Versions are all that its CRD has.
	APIVersion string     `json:"apiVersion,omitempty"`
	Kind       string     `json:"kind,omitempty"`
	Versions   []string   `json:"versions,omitempty"`
	Reference  *Reference `json:"reference,omitempty"`
}

// Reference is the shape of a kind's output "ref". Name and Namespace are the keys that take the object's own.
type Reference struct {
	Name      string            `json:"name"`
	Namespace string            `json:"namespace,omitempty"`
	Fixed     map[string]string `json:"fixed,omitempty"`
}

// Renames are the fields of an object that have another name on the wire, or that lead to one.
type Renames []Rename

// Rename is one such field.
type Rename struct {
	Name string `json:"name"`
	Wire string `json:"wire"`
	// Type is the key in [Manifest.Types] of what the field holds below Depth lists and maps.
	Type  string `json:"type,omitempty"`
	Depth int    `json:"depth,omitempty"`
}

// Pack returns the parameter for a manifest and further files.
func Pack(m Manifest, files map[string][]byte) ([]byte, error) {
	m.Protocol, m.PluginVersion = Protocol, PluginVersion
	manifest, err := json.Marshal(m)
	if err != nil {
		return nil, err
	}
	all := map[string][]byte{manifestFile: manifest}
	maps.Copy(all, files)

	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		file, err := archive.Create(name)
		if err == nil {
			_, err = file.Write(all[name])
		}
		if err != nil {
			return nil, err
		}
	}
	err = archive.Close()
	return packed.Bytes(), err
}

// Parameter is an opened one.
type Parameter struct {
	Manifest
	Files fs.FS
	// Packed is what it was opened from.
	Packed []byte
}

// Open reads a parameter, and refuses one that is newer than this code.
func Open(packed []byte) (*Parameter, error) {
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return nil, fmt.Errorf("this is no parameter that crd2sdk has generated: %w", err)
	}
	p := &Parameter{Files: archive, Packed: packed}
	manifest, err := fs.ReadFile(archive, manifestFile)
	// A newer manifest may not fit these types, so its protocol is looked at first.
	err = errors.Join(err, json.Unmarshal(manifest, &p.Manifest))
	if p.Protocol > Protocol {
		return nil, fmt.Errorf("the SDK %s needs pulumi-resource-%s %s or later, and the one that Pulumi found is older. "+
			"Install the plugin of the crd2sdk that generated the SDK; one on PATH comes before any that Pulumi has downloaded", p.Name, Plugin, p.PluginVersion)
	}
	return p, err
}
