package scenarios

import "strings"

// program is a Pulumi program as data, which each front turns into calls in its own language.
type program []declaration

// declaration is one resource. The drivers in testdata read the same fields.
type declaration struct {
	Name string `json:"name"`
	Form form   `json:"form"`
	// SDK is the folder of a generated resource's crd2sdk.yaml, and Type its class there: "Orchard" or "orchard/v1/Tree".
	// For any other resource, Type is its token.
	SDK  string `json:"sdk,omitempty"`
	Type string `json:"type"`
	Args object `json:"args"`

	// These name earlier declarations.
	Parent    string   `json:"parent,omitempty"`
	Provider  string   `json:"provider,omitempty"`
	DependsOn []string `json:"dependsOn,omitempty"`

	FormerName     string `json:"formerName,omitempty"`
	Protect        bool   `json:"protect,omitempty"`
	RetainOnDelete bool   `json:"retainOnDelete,omitempty"`
	Deadline       string `json:"deadline,omitempty"`
	WaitFor        string `json:"waitFor,omitempty"`
	WaitForField   object `json:"waitForField,omitempty"`
	// Import is the ID of an object to adopt.
	Import string `json:"import,omitempty"`
	// GatedBy names the SDK whose operator it waits for, and Installs the one whose operator it installs.
	GatedBy  string `json:"gatedBy,omitempty"`
	Installs string `json:"installs,omitempty"`
	// InApply declares it in an output's callback.
	InApply bool `json:"inApply,omitempty"`
	// AfterAPause declares it three seconds late, as after a slow lookup. Except in Go, it must be the last.
	AfterAPause bool `json:"afterAPause,omitempty"`
}

// form says whose constructor declares a resource.
type form string

const (
	generated form = "generated"
	// stock is the Kubernetes provider's own SDK, and untyped its CustomResource.
	stock   form = "stock"
	untyped form = "untyped"
	// bare is a token and inputs alone, as another generator's SDK registers them.
	bare      form = "bare"
	component form = "component"
	// example is the program in the examples folder.
	example form = "example"
)

// object holds arguments by their names on the wire. One with the key "$" stands for what JSON cannot say.
type object = map[string]any

func secret(value any) object { return object{"$": "secret", "value": value} }

func textAsset(text string) object { return object{"$": "asset", "value": text} }

// unknown is a string that a preview does not know.
func unknown() object { return object{"$": "unknown"} }

// slowly is a string that takes four seconds to resolve.
func slowly(text string) object { return object{"$": "slowly", "value": text} }

// outputOf is an output of an earlier declaration, as text. The path has dots.
func outputOf(name, path string) object {
	return object{"$": "output", "of": name, "path": strings.Split(path, ".")}
}

// referenceTo is what the Ref method of an earlier declaration gives.
func referenceTo(name string) object { return object{"$": "reference", "of": name} }

func from(sdk, class, name string, args object) declaration {
	return declaration{Form: generated, SDK: sdk, Type: class, Name: name, Args: args}
}

func fromStock(token, name string, args object) declaration {
	return declaration{Form: stock, Type: "kubernetes:" + token, Name: name, Args: args}
}

func provider(name string, args object) declaration {
	return declaration{Form: stock, Type: providerToken, Name: name, Args: args}
}

const (
	providerToken = "pulumi:providers:kubernetes"
	releaseToken  = "kubernetes:helm.sh/v3:Release"
)

// with returns a changed copy.
func (d declaration) with(change func(*declaration)) declaration {
	change(&d)
	return d
}

func (d declaration) under(parent string) declaration   { d.Parent = parent; return d }
func (d declaration) on(provider string) declaration    { d.Provider = provider; return d }
func (d declaration) after(names ...string) declaration { d.DependsOn = names; return d }
func (d declaration) formerly(name string) declaration  { d.FormerName = name; return d }
func (d declaration) gatedBy(sdk string) declaration    { d.GatedBy = sdk; return d }
func (d declaration) retained() declaration             { d.RetainOnDelete = true; return d }
