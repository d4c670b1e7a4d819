package compat

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// API is all that a comparison knows of an SDK. It has a text form, so that a release can be compared with after its
// inputs are gone.
type API struct{ surface surface }

// Locks store the types below under these JSON keys, so no key may change its meaning.

type surface struct {
	// Name and the chart's Token are empty where they were not recorded.
	Name  string     `json:"name,omitempty"`
	Chart *chartAPI  `json:"chart,omitempty"`
	Kinds []*kindAPI `json:"kinds,omitempty"`
	// InstallsCRDs says that there is a component for the CRDs that no chart ships.
	InstallsCRDs bool `json:"installsCRDs,omitempty"`
}

type chartAPI struct {
	Name        string         `json:"name"`
	Version     string         `json:"version"`
	Component   string         `json:"component"`
	Token       string         `json:"token,omitempty"`
	KubeVersion string         `json:"kubeVersion,omitempty"`
	Demands     []model.Demand `json:"demands,omitempty"`
	Values      *typeAPI       `json:"values"`
}

type kindAPI struct {
	Group       string         `json:"group"`
	Kind        string         `json:"kind"`
	Namespaced  bool           `json:"namespaced,omitempty"`
	AllVersions []string       `json:"allVersions"`
	Versions    []*resourceAPI `json:"versions"`
}

func (k *kindAPI) path() string { return k.Group + "/" + k.Kind }

type resourceAPI struct {
	APIVersion      string `json:"apiVersion"`
	Kind            string `json:"kind"`
	Deprecated      string `json:"deprecated,omitempty"`
	Package         string `json:"package"`
	Name            string `json:"name"`
	StateName       string `json:"stateName"`
	TerraformModule string `json:"terraformModule"`
	// TypeScriptPath leads from the package's root to the version. AtRoot says that the root has the version too.
	TypeScriptPath    string         `json:"typeScriptPath"`
	AtRoot            bool           `json:"atRoot,omitempty"`
	TypeScriptMembers []string       `json:"typeScriptMembers,omitempty"`
	References        []referenceAPI `json:"references,omitempty"`
	Type              *typeAPI       `json:"type"`
}

func (r *resourceAPI) path() string { return r.APIVersion + "/" + r.Kind }

func (r *resourceAPI) version() string { return r.APIVersion[strings.LastIndex(r.APIVersion, "/")+1:] }

type referenceAPI struct {
	Method          string `json:"method"`
	Shape           string `json:"shape"`
	TerraformOutput string `json:"terraformOutput"`
	// Sets are the fields that its result has.
	Sets []string `json:"sets,omitempty"`
}

// typeAPI and fieldAPI are [model.Type] and [model.Field], less prose and pointers.
type typeAPI struct {
	Kind     model.Kind   `json:"k,omitempty"`
	Accepts  []model.Kind `json:"accepts,omitempty"`
	Elem     *typeAPI     `json:"e,omitempty"`
	Fields   []*fieldAPI  `json:"f,omitempty"`
	Open     bool         `json:"open,omitempty"`
	Exact    bool         `json:"exact,omitempty"`
	Partial  bool         `json:"partial,omitempty"`
	Nullable bool         `json:"nullable,omitempty"`
	Rules    *rulesAPI    `json:"rules,omitempty"`

	Enum      []model.Literal `json:"enum,omitempty"`
	Constants []string        `json:"constants,omitempty"`
	Members   []string        `json:"members,omitempty"`

	Name string `json:"n,omitempty"`
	// Shape is the ID of an object's declaration, and Core says whether Kubernetes has it.
	Shape string `json:"s,omitempty"`
	Core  bool   `json:"core,omitempty"`
	// FedBy names the method of each kind whose result fits here, by "group/Kind".
	FedBy map[string]string `json:"fedBy,omitempty"`
}

type fieldAPI struct {
	Name       string        `json:"n"`
	Type       *typeAPI      `json:"t"`
	Required   bool          `json:"required,omitempty"`
	Deprecated bool          `json:"deprecated,omitempty"`
	Default    model.Literal `json:"default,omitempty"`
	// UnusualGoName is empty where the Go name is Name with a capital.
	UnusualGoName string `json:"go,omitempty"`
	Renamed       string `json:"renamed,omitempty"`
	TerraformName string `json:"terraform,omitempty"`
}

type rulesAPI struct {
	Min          *float64 `json:"min,omitempty"`
	Max          *float64 `json:"max,omitempty"`
	ExclusiveMin bool     `json:"exclusiveMin,omitempty"`
	ExclusiveMax bool     `json:"exclusiveMax,omitempty"`
	Pattern      string   `json:"pattern,omitempty"`
	Format       string   `json:"format,omitempty"`
	CEL          []string `json:"cel,omitempty"`
}

func (t *typeAPI) field(name string) *fieldAPI {
	if i, found := slices.BinarySearchFunc(t.Fields, name, func(f *fieldAPI, name string) int { return strings.Compare(f.Name, name) }); found {
		return t.Fields[i]
	}
	return nil
}

func (t *typeAPI) takesOthers() bool { return t.Open && !t.Exact }

// MarshalText returns the API as one line.
func (a *API) MarshalText() ([]byte, error) {
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	err := errors.Join(json.NewEncoder(compressor).Encode(a.surface), compressor.Close())
	return base64.StdEncoding.AppendEncode(nil, packed.Bytes()), err
}

// maxUnpacked bounds what a damaged text can make us read.
const maxUnpacked = 1 << 30

// UnmarshalText reads what [API.MarshalText] wrote.
func (a *API) UnmarshalText(text []byte) error {
	unpacked, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(text)))
	if err != nil {
		return err
	}
	data, err := io.ReadAll(io.LimitReader(unpacked, maxUnpacked))
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, &a.surface); err != nil {
		return err
	} else if !a.surface.isWhole() {
		return errors.New("parts of it are missing")
	}
	return nil
}

func (s *surface) isWhole() bool {
	return (s.Chart == nil || s.Chart.Values.isWhole()) && !slices.ContainsFunc(s.Kinds, func(k *kindAPI) bool {
		return k == nil || slices.ContainsFunc(k.Versions, func(r *resourceAPI) bool { return r == nil || !r.Type.isWhole() })
	})
}

func (t *typeAPI) isWhole() bool {
	if t == nil || slices.Max(append([]model.Kind{t.Kind}, t.Accepts...)) > model.Asset || len(t.Constants) != len(t.Enum) || len(t.Members) != len(t.Enum) {
		return false
	}
	if t.Kind == model.List || t.Kind == model.Map {
		return t.Elem.isWhole()
	}
	return t.Elem == nil && !slices.ContainsFunc(t.Fields, func(f *fieldAPI) bool { return f == nil || !f.Type.isWhole() })
}
