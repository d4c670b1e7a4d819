package model

// Chart is the Helm chart that an SDK's component installs.
type Chart struct {
	// Name and Version are those of the chart that the component installs.
	Name, Version, AppVersion, Description string
	// Home is the address of the chart's project, if it names one.
	Home string
	// KubeVersion is the range of Kubernetes versions on which Helm installs the chart. If empty, it is all.
	KubeVersion string
	// Demands are what the chart refuses to install without. Of the outputs that flags alone name, only the reference has them.
	Demands []Demand
	// Ships names the CRDs that the chart installs, or can from a crds/ folder.
	Ships []string
	// Token is the component's Pulumi type token.
	Token string
	// Values is an Object with the top-level values. It has no Shape: its fields are the component's arguments.
	Values *Type
	// HelmOptions and Status are the component's argument and output that describe the release.
	HelmOptions, Status *Field

	// Inputs are the fields that a program sets on the component: the values, and HelmOptions. Set by lowering.
	Inputs []*Field
	// Component is the component's type name. Set by naming.
	Component string
}

// Demand is a reason for which Helm refuses a chart until the user sets a value.
type Demand struct {
	// Path is that value. It is empty if the value is not known.
	Path ValuePath `json:"path,omitempty"`
	// Reason is the chart's own message, or what its schema objects to.
	Reason string `json:"reason"`
}
