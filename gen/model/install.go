package model

// InstallAsset is the path, among [Package.Assets], of the [Install] that the runtime reads.
const InstallAsset = "install.json"

// CRDAsset returns the path, among [Package.Assets], of a CRD that the SDK applies itself.
func CRDAsset(name string) string { return "crds/" + name + ".json" }

// Install is the plan for installing a chart and CRDs. An SDK made from CRDs alone has only CRDsToken and Extra.
type Install struct {
	// Token is the type token of the chart's component, and CRDsToken that of the component that installs Extra.
	Token     string `json:"token,omitempty"`
	CRDsToken string `json:"crdsToken,omitempty"`

	// SDKVersion is the SDK's own.
	SDKVersion string `json:"sdkVersion"`
	// Name and Version are the chart's.
	Name    string `json:"name,omitempty"`
	Version string `json:"version,omitempty"`
	// Chart is a name in Repo, or a whole address. It is empty when the chart has no install address.
	Chart string `json:"chart,omitempty"`
	Repo  string `json:"repo,omitempty"`
	// Archive is the asset that holds a copy of the chart. It is installed when Chart is empty, or when an Unkept
	// set is on. Its name changes with its content.
	Archive string `json:"archive,omitempty"`
	// Apart is the asset that holds a second copy, without the CRDs that Helm would never upgrade: hooks, and those that
	// are rendered only while the cluster lacks them. The runtime installs that one, and applies those CRDs itself, as
	// Archive renders them for a cluster that has only APIs.
	Apart string   `json:"apart,omitempty"`
	APIs  []string `json:"apis,omitempty"`
	// Holds are the custom kinds that the chart can have objects of, as "<kind>.<group>". Foreign are those of them
	// whose CRDs it does not bring.
	Holds   []string `json:"holds,omitempty"`
	Foreign []string `json:"foreign,omitempty"`
	// UninstallHooks are the templates with hooks that an uninstall runs.
	UninstallHooks []string `json:"-"`
	// Definitions has each CRD of Rendered as JSON. It may hold the values of this run, so no SDK ships it whole.
	Definitions map[string][]byte `json:"-"`

	// Settings switch the chart's CRDs on, and make Helm keep them.
	Settings []Setting `json:"settings,omitempty"`
	// Applied are the CRDs of crds/ folders. Helm never upgrades those, so the SDK applies them before the release.
	Applied []CRDSet `json:"applied,omitempty"`
	// Rendered are the CRDs of templates, which belong to the release.
	Rendered []CRDSet `json:"rendered,omitempty"`
	// Kinds has an entry for each name in Rendered. The provider wants these fields in any patch of a CRD.
	Kinds map[string]CRDKind `json:"kinds,omitempty"`
	// Extra names the CRDs that the chart does not ship.
	Extra []string `json:"extra,omitempty"`
}

// CRDKind is the fields of a CRD that never change, beyond those in its name.
type CRDKind struct {
	Kind  string `json:"kind"`
	Scope string `json:"scope"`
}

// ValuePath is the keys that lead to a chart value.
type ValuePath []string

// Setting is a value that the component adds to the user's.
type Setting struct {
	Path ValuePath `json:"path"`
	// Value is a bool or a string.
	Value any `json:"value"`
	// Unless lists the values, Path among them, that leave the choice to a user who sets any of them.
	Unless []ValuePath `json:"unless"`
	// Keeps marks a setting that makes Helm keep CRDs.
	Keeps bool `json:"keeps,omitempty"`
}

// CRDSet is CRDs that the same values switch on and off.
type CRDSet struct {
	// Names is empty for templates that render nothing by default.
	Names []string `json:"names,omitempty"`
	// Optional are the CRDs that such templates were seen to render with other values, or for another cluster.
	Optional []string `json:"optional,omitempty"`
	// When lists conditions that must all hold.
	When []Condition `json:"when,omitempty"`
	// Unkept means that no value makes Helm keep these CRDs, and that [Install.Archive] adds the keep policy.
	Unkept bool `json:"unkept,omitempty"`
}

// Condition holds when any of its switches does.
type Condition []Switch

// Switch is a value read as a template's "if" reads it. It holds when the value is on or, if Negated, off.
type Switch struct {
	Path    ValuePath `json:"path"`
	Negated bool      `json:"negated,omitempty"`
	// Default says whether the switch holds when nobody sets the value.
	Default bool `json:"default"`
}
