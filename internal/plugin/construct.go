package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/provider"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/crd2sdk/crd2sdk/internal/plugin/parameter"
	"github.com/crd2sdk/crd2sdk/templates/go/gate"
	"github.com/crd2sdk/crd2sdk/templates/go/wire"
)

// construction is one request for a component or a kind.
type construction struct {
	*session
	// described is the parameter that has the SDK's assets.
	described *parameter.Parameter
	parameter.Resource
	// own is the request's context. Pulumi waits for all that was registered with it before it answers.
	own         *pulumi.Context
	token, name string
	inputs      input
	opts        []pulumi.ResourceOption
}

// built is what a construction has registered, and the outputs that the program gets.
type built struct {
	pulumi.Resource
	outputs map[string]wire.Exact
}

func (s *server) Construct(_ context.Context, req *pulumirpc.ConstructRequest) (*pulumirpc.ConstructResponse, error) {
	session, err := s.sessionOf(req, req.GetOrganization())
	if err != nil {
		return nil, err
	}
	c := &construction{session: session, token: req.GetType(), name: req.GetName()}
	if c.inputs, err = readInputs(req.GetInputs()); err != nil {
		return nil, err
	}
	// A language that does not mark its outputs lists their dependencies beside them.
	for key, listed := range req.GetInputDependencies() {
		if value, set := c.inputs.ObjectValue()[resource.PropertyKey(key)]; set && len(c.inputs.at(key).exact().Dependencies) == 0 {
			c.inputs.ObjectValue()[resource.PropertyKey(key)] = dependent(value, listed.GetUrns())
		}
	}
	// The gate's run starts here, so that it gets the context that lasts.
	if _, err := gate.RunOf(session.ctx); err != nil {
		return nil, err
	}

	var (
		result  built
		refusal error
	)
	response, err := provider.Construct(session.ctx.Context(), req, nil,
		func(ctx *pulumi.Context, _, _ string, _ provider.ConstructInputs, options pulumi.ResourceOption) (*provider.ConstructResult, error) {
			// The runtime tells runs apart by their logs.
			ctx.Log = session.ctx.Log
			c.own, c.opts = ctx, []pulumi.ResourceOption{options}
			if result, refusal = c.build(req.GetProviders()["kubernetes"]); refusal != nil {
				return nil, refusal
			}
			return &provider.ConstructResult{URN: result.URN()}, nil
		})
	if err != nil {
		return nil, session.wording.respellError(cmp.Or(refusal, err))
	}
	_ = c.own.Close() // It has made its last request.
	return response, result.answer(response)
}

func dependent(value resource.PropertyValue, urns []string) resource.PropertyValue {
	output := resource.Output{Element: value, Known: true}
	for _, urn := range urns {
		output.Dependencies = append(output.Dependencies, resource.URN(urn))
	}
	return resource.NewProperty(output)
}

// build takes the reference of the Kubernetes provider, which is its URN and its ID, or "".
func (c *construction) build(reference string) (built, error) {
	kubernetes, err := c.provider(reference[:max(0, strings.LastIndex(reference, "::"))])
	if err != nil {
		return built{}, err
	} else if kubernetes != nil {
		c.opts = append(c.opts, pulumi.Providers(kubernetes))
	}
	if err := c.meetClient(); err != nil {
		return built{}, err
	}
	c.Resource = c.described.Resources[c.token]
	if err := c.takeReadiness(); err != nil {
		return built{}, err
	}
	switch c.Role {
	case parameter.Chart, parameter.CRDs:
		return c.component()
	case parameter.Kind, parameter.Patch:
		return c.kind()
	}
	return built{}, fmt.Errorf("the SDK %s has no resource %s", c.sdk.Name, c.token)
}

// takeReadiness turns the inputs that tune the gate into options, and gives the others their names on the wire.
func (c *construction) takeReadiness() error {
	names := []string{"deadline"}
	if c.Role == parameter.Kind || c.Role == parameter.Patch {
		names = append(names, "beforeInstall", "waitFor", "waitForField")
	}
	var err error
	for _, name := range names {
		given := c.inputs.at(name)
		unknown, value := mustBeKnown(given, name), given.plain()
		if err = errors.Join(err, unknown); unknown != nil || value.IsNull() {
			continue
		}
		opts, problem := readinessOptions(name, value)
		if c.opts = append(c.opts, opts...); problem != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", name, problem))
		}
	}
	c.inputs = c.inputs.without(names...)
	c.inputs.PropertyValue = renamer{c.sdk.Types, true}.rename(c.inputs.PropertyValue, c.Renames, 0)
	return err
}

func (b built) answer(response *pulumirpc.ConstructResponse) (err error) {
	state := resource.PropertyMap{}
	response.StateDependencies = map[string]*pulumirpc.ConstructResponse_PropertyDependencies{}
	for _, key := range slices.Sorted(maps.Keys(b.outputs)) {
		state[resource.PropertyKey(key)] = b.outputs[key].Value
		response.StateDependencies[key] = &pulumirpc.ConstructResponse_PropertyDependencies{Urns: urnsOf(b.outputs[key].Dependencies)}
	}
	response.State, err = rpc.MarshalProperties(state, exactly)
	return err
}

// urnsOf waits for resources, and passes over those that failed.
func urnsOf(resources []pulumi.Resource) (urns []string) {
	for _, r := range resources {
		if urn, _, _ := wire.Resolve(context.Background(), r.URN()); urn.IsString() && urn.StringValue() != "" {
			urns = append(urns, urn.StringValue())
		}
	}
	slices.Sort(urns)
	return slices.Compact(urns)
}
