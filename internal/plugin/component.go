package plugin

import (
	"encoding/base64"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/internal/plugin/parameter"
	"github.com/crd2sdk/crd2sdk/templates/go/install"
	"github.com/crd2sdk/crd2sdk/templates/go/wire"
)

// clientInput is the input in which a TypeScript or Python SDK says more of itself: its assets, its language and the
// version of its Kubernetes package. The assets are no part of its parameter, which the state holds.
const clientInput = "crd2sdk"

// component installs the chart or the CRDs, and returns when that is through.
func (c *construction) component() (built, error) {
	// A client keeps the arguments apart, because Pulumi has other uses there for some top-level names.
	assets, values := c.described.Files, c.inputs.at("values")
	if c.described == c.sdk {
		values = c.inputs.without("helmOptions")
	}
	arrival := c.arrival(c.token, c.name)
	arrival.once.Do(func() { close(arrival.came) })

	component := new(pulumi.ResourceState)
	var (
		installed *install.Installed
		err       error
	)
	if c.Role == parameter.Chart {
		installed, err = install.Chart(c.own, assets, c.name, values.exact(), helmOptions(c.inputs.at("helmOptions")), component, c.opts)
	} else {
		installed, err = install.CRDs(c.own, assets, c.name, values.exact(), component, c.opts)
	}
	if err == nil {
		_, err = installed.Parts()
	}
	if err != nil {
		return built{}, err
	}
	for _, urn := range urnsOf([]pulumi.Resource{component}) {
		c.mu.Lock()
		c.constructed[urn] = installed.Install
		c.mu.Unlock()
	}
	if installed.Status == nil {
		return built{Resource: component}, nil
	}
	status, dependencies, err := wire.Resolve(c.own.Context(), installed.Status)
	return built{component, map[string]wire.Exact{"status": {Value: status, Dependencies: dependencies}}}, err
}

// meetClient takes what a TypeScript or Python SDK says of itself.
func (c *construction) meetClient() error {
	client := c.inputs.at(clientInput)
	if client.at("assets").text() == "" {
		c.described = c.sdk
		return nil
	}
	c.wording.python.Store(client.at("language").text() == "python")
	c.opts = append(c.opts, pulumi.Version(client.at("kubernetesVersion").text()))
	packed, err := base64.StdEncoding.DecodeString(client.at("assets").text())
	if err == nil {
		c.described, err = parameter.Open(packed)
	}
	return err
}

// helmOptions has an input for each option that is set, so that each depends only on what its own value came from.
func helmOptions(given input) map[string]any {
	keys := given.keys()
	if given.plain().IsComputed() {
		keys = []string{"name", "namespace", "values"}
	}
	options := map[string]any{}
	for _, key := range keys {
		if option := given.at(key).exact(); !option.Value.IsNull() {
			options[key] = option
		}
	}
	return options
}
