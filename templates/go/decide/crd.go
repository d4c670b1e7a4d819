package decide

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
)

// Helm's marks on an object.
const (
	KeepKey             = "helm.sh/resource-policy"
	releaseNameKey      = "meta.helm.sh/release-name"
	releaseNamespaceKey = "meta.helm.sh/release-namespace"
	managedByKey        = "app.kubernetes.io/managed-by"
)

// CRD is a definition, as an install brings it or as the cluster has it.
type CRD struct {
	APIVersion string                     `json:"apiVersion"`
	Kind       string                     `json:"kind"`
	Metadata   Metadata                   `json:"metadata"`
	Spec       map[string]json.RawMessage `json:"spec,omitempty"`

	Outline Outline `json:"-"`
}

// Metadata is that of a CRD.
type Metadata struct {
	Name          string            `json:"name"`
	UID           string            `json:"uid,omitempty"`
	Labels        map[string]string `json:"labels,omitempty"`
	Annotations   map[string]string `json:"annotations,omitempty"`
	ManagedFields []managedFields   `json:"managedFields,omitempty"`
}

// managedFields is the API server's account of which fields one writer set last.
type managedFields struct {
	Manager string   `json:"manager"`
	Fields  fieldSet `json:"fieldsV1"`
}

type fieldSet map[string]fieldSet

// ParseCRD reads a definition from JSON.
func ParseCRD(data []byte) (*CRD, error) {
	var c CRD
	err := json.Unmarshal(data, &c)
	if versions := c.Spec["versions"]; err == nil && versions != nil {
		err = json.Unmarshal(versions, &c.Outline)
	}
	if err != nil {
		return nil, fmt.Errorf("reading CRD %s: %w", c.Metadata.Name, err)
	}
	return &c, nil
}

// Name returns "<plural>.<group>".
func (c *CRD) Name() string { return c.Metadata.Name }

// DefinedKind returns the kind of its objects.
func (c *CRD) DefinedKind() string {
	var names struct{ Kind string }
	_ = json.Unmarshal(c.Spec["names"], &names) // A CRD that is known only by its outline has none.
	return names.Kind
}

func (c *CRD) kept() bool { return c.Metadata.Annotations[KeepKey] == "keep" }

// owner returns the release that Helm's marks name, if any.
func (c *CRD) owner() ReleaseID {
	return ReleaseID{Namespace: c.Metadata.Annotations[releaseNamespaceKey], Name: c.Metadata.Annotations[releaseNameKey]}
}

// writersOf returns who set a field last, or anything below it.
func (c *CRD) writersOf(path ...string) (managers []string) {
	for _, entry := range c.Metadata.ManagedFields {
		at, found := entry.Fields, true
		for _, key := range path {
			if at, found = at["f:"+key]; !found {
				break
			}
		}
		if found {
			managers = append(managers, entry.Manager)
		}
	}
	return managers
}

func (c *CRD) schemaWrittenBy(managers ...string) bool {
	return slices.ContainsFunc(c.writersOf("spec", "versions"), func(manager string) bool { return slices.Contains(managers, manager) })
}

// Inherit counts what a former field manager of this install has set as the install's own.
func (c *CRD) Inherit(manager string) {
	for i, entry := range c.Metadata.ManagedFields {
		if entry.Manager == manager {
			c.Metadata.ManagedFields[i].Manager = applyManager
		}
	}
}

func digest(value any) string {
	data, _ := json.Marshal(value) // It was read from JSON.
	return fmt.Sprintf("%.12x", sha256.Sum256(data))
}
