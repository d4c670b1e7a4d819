package model

// Chart is the Helm chart that an SDK's component installs.
type Chart struct {
	// Name and Version are those of the chart that the component installs.
	Name, Version, AppVersion, Description string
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
