package decide

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// Outline is what a CRD lets the cluster store: its versions, less all that only describes or validates. Its JSON is
// a subset of the CRD's spec.versions. The nil Outline is one that is not known.
type Outline []Version

// Version is one entry of spec.versions.
type Version struct {
	Name    string `json:"name"`
	Served  bool   `json:"served,omitempty"`
	Storage bool   `json:"storage,omitempty"`
	Schema  struct {
		Root *Schema `json:"openAPIV3Schema,omitempty"`
	} `json:"schema"`
}

// Schema is the part of an OpenAPI schema that decides what the API server prunes, and its enum.
type Schema struct {
	Type       string             `json:"type,omitempty"`
	Properties map[string]*Schema `json:"properties,omitempty"`
	Items      *Schema            `json:"items,omitempty"`
	Entries    *entries           `json:"additionalProperties,omitempty"`
	Enum       []any              `json:"enum,omitempty"`
	Open       bool               `json:"x-kubernetes-preserve-unknown-fields,omitempty"`
}

// entries is the schema of a map's entries, which may also be written as a boolean.
type entries Schema

func (e *entries) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &e.Open) == nil {
		return nil
	}
	return json.Unmarshal(data, (*Schema)(e))
}

// anything is the schema of what stands below an open object.
var anything = &Schema{Open: true}

// field returns the schema under which a key is stored, or nil if it is pruned.
func (s *Schema) field(key string) *Schema {
	switch {
	case s.Properties[key] != nil:
		return s.Properties[key]
	case s.Entries != nil:
		return (*Schema)(s.Entries)
	case s.Open:
		return anything
	}
	return nil
}

func (s *Schema) item() *Schema {
	if s.Items == nil && s.Open {
		return anything
	}
	return s.Items
}

func (s *Schema) takes(member any) bool {
	return len(s.Enum) == 0 || slices.ContainsFunc(s.Enum, func(own any) bool { return reflect.DeepEqual(own, member) })
}

// root returns a version's schema, less the fields that the server stores whatever the schema says.
func (v Version) root() *Schema {
	if v.Schema.Root == nil {
		return anything
	}
	root := *v.Schema.Root
	root.Properties = map[string]*Schema{}
	maps.Copy(root.Properties, v.Schema.Root.Properties)
	for _, key := range []string{"apiVersion", "kind", "metadata"} {
		root.Properties[key] = anything
	}
	return &root
}

func (o Outline) version(name string) (Version, bool) {
	at := slices.IndexFunc(o, func(v Version) bool { return v.Name == name })
	if at < 0 {
		return Version{}, false
	}
	return o[at], true
}

// Beyond names each served version, field and enum member that o has and other lacks.
func (o Outline) Beyond(other Outline) (names []string) {
	for _, v := range o {
		theirs, found := other.version(v.Name)
		if v.Served && !theirs.Served {
			names = append(names, "the version "+v.Name)
		}
		if found && (v.Storage || v.Served && theirs.Served) {
			for _, path := range v.root().beyond(theirs.root(), "") {
				names = append(names, v.Name+" "+path)
			}
		}
	}
	return names
}

func (s *Schema) beyond(other *Schema, path string) (paths []string) {
	if s == nil || other == anything {
		return nil
	} else if other == nil {
		return []string{path}
	} else if s == anything && other.Type != "object" && other.Type != "array" {
		return nil // Only below an object is anything pruned.
	} else if s == anything && other.Type == "array" {
		return s.beyond(other.item(), path+"[]")
	}
	for _, member := range s.Enum {
		if !other.takes(member) {
			paths = append(paths, fmt.Sprintf("%s=%v", path, member))
		}
	}
	keys := slices.AppendSeq(slices.Collect(maps.Keys(s.Properties)), maps.Keys(other.Properties))
	slices.Sort(keys)
	// "*" stands for the keys that neither names.
	for _, key := range append(slices.Compact(keys), "*") {
		paths = append(paths, s.field(key).beyond(other.field(key), path+"."+key)...)
	}
	return append(paths, s.Items.beyond(other.item(), path+"[]")...)
}

// Stores reports whether a version is served, and has every field and enum member of an object, which is as
// encoding/json reads it.
func (o Outline) Stores(version string, object any) bool {
	v, _ := o.version(version)
	return v.Served && v.root().stores(object)
}

func (s *Schema) stores(value any) bool {
	if value == nil || s == anything {
		return true
	} else if s == nil || !s.takes(value) {
		return false
	}
	switch value := value.(type) {
	case map[string]any:
		for key, entry := range value {
			if !s.field(key).stores(entry) {
				return false
			}
		}
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool { return !s.item().stores(item) })
	}
	return true
}
