package install

import (
	"fmt"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/templates/go/gate"
	"github.com/crd2sdk/crd2sdk/templates/go/wire"
)

// providerSettings are those of the component's Kubernetes provider.
type providerSettings struct {
	// urn is empty for the default provider.
	urn, namespace, version string
	// rendersYAML says that it writes files, and has no cluster.
	rendersYAML bool
}

func (in *installation) readProvider() (providerSettings, error) {
	defaults, err := pulumi.NewResourceOptions(in.childOptions()...)
	if err != nil {
		return providerSettings{}, err
	}
	provider := gate.ProviderOf(in.component)
	if provider == nil || in.ctx.RunningWithMocks() {
		namespace, _ := in.ctx.GetConfig("kubernetes:namespace")
		folder, _ := in.ctx.GetConfig("kubernetes:renderYamlToDirectory")
		return providerSettings{namespace: namespace, version: defaults.Version, rendersYAML: folder != ""}, nil
	}

	// A provider's outputs are its configuration, but its Go type has no fields for them.
	var state struct {
		pulumi.ProviderResourceState
		Namespace wire.Untyped `pulumi:"namespace"`
		Version   wire.Untyped `pulumi:"version"`
		Folder    wire.Untyped `pulumi:"renderYamlToDirectory"`
	}
	urn, _, err := wire.Resolve(in.ctx.Context(), provider.URN())
	if err == nil {
		err = in.ctx.RegisterResource(provider.PulumiResourceType(), provider.PulumiResourceName(), nil, &state, pulumi.URN_(text(urn)))
	}
	if err != nil {
		return providerSettings{}, err
	}
	settings, _, err := wire.Resolve(in.ctx.Context(), map[string]any{"namespace": state.Namespace, "version": state.Version, "folder": state.Folder})
	if err != nil {
		return providerSettings{}, fmt.Errorf("reading the provider's configuration: %w", err)
	}
	return providerSettings{
		urn: text(urn), namespace: text(settings, "namespace"), version: text(settings, "version"), rendersYAML: text(settings, "folder") != "",
	}, nil
}

// optionsSince has the options that older providers take and ignore, with the first version that has them.
var optionsSince = map[string]string{"takeOwnership": "4.33.0"}

func (p providerSettings) checkOptions(r *request) error {
	for option, since := range optionsSince {
		if have, err := semver.ParseTolerant(p.version); r.isOn(option) && (err != nil || have.LT(semver.MustParse(since))) {
			return fmt.Errorf("the Helm option %s needs Kubernetes provider %s or later, and this program uses %s, which would ignore it. "+
				"Upgrade the program's pulumi-kubernetes package", option, since, p.version)
		}
	}
	return nil
}
