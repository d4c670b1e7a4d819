package chart

import (
	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// helmOptions describes the component's argument that holds every option of a Helm release.
func helmOptions() *model.Field {
	return field("helmOptions", "Options of the Helm release.", object("Release",
		flag("adoptRelease", "Takes over the running release of this name and namespace, from Helm or from another resource of the stack, and upgrades it in place."),
		texts("excludeCrds", "CRDs that the SDK would apply itself and is to leave alone, by name or by a pattern such as `*.gateway.networking.k8s.io`."),
		texts("overwriteCrds", "CRDs to write even if the cluster's have fields that these lack, by name or by pattern. Every object of their kinds loses those fields."),
		flag("takeOwnership", "Takes over objects of the chart that exist already, whoever owns them. It needs Kubernetes provider 4.33 or later."),
		flag("allowNullValues", "Sends empty lists on Kubernetes providers before 4.30. The component sets it when the values hold one."),
		flag("atomic", "Undoes an install or upgrade that fails. Implies waiting for the resources."),
		text("chart", "Another chart to install: a name in the repository, an address or a path. Defaults to the one that this SDK was generated from."),
		flag("cleanupOnFail", "Deletes the resources that a failed upgrade created."),
		flag("createNamespace", "Creates the release's namespace if it is missing."),
		flag("deleteCrds", "Deletes the chart's CRDs when the component is destroyed, and with them every object of their kinds, whoever owns it. By default they stay."),
		flag("dependencyUpdate", "Fetches the chart's missing dependencies first."),
		text("description", "A note to store with the release."),
		flag("devel", "Considers pre-release versions of the chart. It has no effect where a version is set, as it is by default."),
		flag("disableCRDHooks", "Skips the chart's hooks on an upgrade."),
		flag("disableOpenapiValidation", "Skips checking the rendered objects against the cluster's OpenAPI schema."),
		flag("disableWebhooks", "Skips the chart's hooks on the first install."),
		flag("forceUpdate", "Replaces objects on an upgrade instead of patching them."),
		text("keyring", "The file of public keys for `verify`."),
		flag("lint", "Lints the chart before an upgrade."),
		field("manifest", "Not used by the provider.", model.FreeForm(diag.Pos{})),
		field("maxHistory", "How many revisions of the release to keep; 0 keeps all.", of(model.Int)),
		text("name", "The release's name. Defaults to the name of the release that the stack already has, or else to the resource's name."),
		text("namespace", "The release's namespace. Defaults to the one that the provider is given, or else to that of the release that the stack already has."),
		text("postrender", "A program that the rendered objects pass through."),
		flag("recreatePods", "Restarts the release's pods on an upgrade or a rollback."),
		flag("renderSubchartNotes", "Renders the notes of subcharts too."),
		flag("replace", "Takes the name of a failed or deleted release that is still in Helm's history."),
		field("repositoryOpts", "The chart repository, and how to sign in to it.", object("RepositoryOpts",
			text("caFile", "The file of certificate authorities that the repository is checked against."),
			text("certFile", "The client certificate's file."),
			text("keyFile", "The client key's file."),
			text("password", "The password for basic authentication. It is always stored as a secret."),
			text("repo", "The repository's address, such as a mirror's. Defaults to the one that this SDK was generated with."),
			text("username", "The user for basic authentication."),
		)),
		flag("resetValues", "Starts an upgrade from the chart's own values."),
		field("resourceNames", "Not used by the provider.", holding(model.Map, holding(model.List, of(model.String)))),
		flag("reuseValues", "Starts an upgrade from the values of the last revision. `resetValues` overrides it."),
		flag("skipAwait", "Finishes without waiting for the release's resources to be ready."),
		flag("skipCrds", "Leaves out the CRDs of the chart's crds/ folders."),
		field("timeout", "Seconds to wait for each Kubernetes operation; 300 by default.", of(model.Int)),
		field("valueYamlFiles", "Values files, as for `helm -f`. A later file overrides an earlier one, and `values` and the typed values override them all.",
			holding(model.List, of(model.Asset))),
		field("values", "Untyped values. They override `valueYamlFiles`, and the typed values override them.", model.FreeForm(diag.Pos{})),
		flag("verify", "Checks the chart's signature before installing it."),
		text("version", "The chart version to install. Defaults to the one that this SDK was generated from. A downgrade happens only when this is set."),
		flag("waitForJobs", "Also waits for the release's Jobs to complete, unless `skipAwait` is set."),
	))
}

// status describes the component's output.
func status() *model.Field {
	f := field("status", "The state of the Helm release.", object("ReleaseStatus",
		text("appVersion", "The version of the application."),
		text("chart", "The chart's name."),
		text("name", "The release's name."),
		text("namespace", "The release's namespace."),
		field("revision", "The release's revision, from 1.", of(model.Int)),
		text("status", `Helm's word for the release's state, such as "deployed".`),
		text("version", "The chart's version."),
	))
	f.Required = true
	for _, member := range f.Type.Fields {
		member.Required = true
	}
	return f
}

func field(name, description string, t *model.Type) *model.Field {
	return &model.Field{Name: name, Description: description, Type: t}
}

func flag(name, description string) *model.Field { return field(name, description, of(model.Bool)) }

func text(name, description string) *model.Field { return field(name, description, of(model.String)) }

func texts(name, description string) *model.Field {
	return field(name, description, holding(model.List, of(model.String)))
}

func of(kind model.Kind) *model.Type { return &model.Type{Kind: kind} }

func holding(kind model.Kind, elem *model.Type) *model.Type {
	return &model.Type{Kind: kind, Elem: elem}
}

func object(name string, fields ...*model.Field) *model.Type {
	t := &model.Type{Kind: model.Object, Name: name, Named: true, Fields: fields}
	t.SortFields()
	return t
}
