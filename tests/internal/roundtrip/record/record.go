// Package record runs Pulumi programs under mocks, and keeps what they register.
package record

import (
	"encoding/json"
	"log"
	"os"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// Mocks echo each resource's inputs as its outputs.
type Mocks struct {
	// Config is the stack's, by key without the project.
	Config  map[string]string
	Preview bool
	// Live, if set, changes the outputs of a resource, as a cluster would.
	Live func(token string, outputs resource.PropertyMap)

	mu        sync.Mutex
	resources []Resource
}

// Resource is one registration.
type Resource struct {
	Token, Name string
	// JSON holds the inputs, with secrets revealed.
	JSON    json.RawMessage
	Inputs  resource.PropertyMap               `json:"-"`
	Request *pulumirpc.RegisterResourceRequest `json:"-"`
}

// Run returns what program registers.
func (m *Mocks) Run(program pulumi.RunFunc) ([]Resource, error) {
	err := pulumi.RunErr(program, pulumi.WithMocks("project", "stack", m), func(info *pulumi.RunInfo) {
		info.DryRun, info.Config = m.Preview, map[string]string{}
		for key, value := range m.Config {
			info.Config["project:"+key] = value
		}
	})
	return m.resources, err
}

// NewResource implements [pulumi.MockResourceMonitor].
func (m *Mocks) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	text, err := json.Marshal(revealed(resource.NewProperty(args.Inputs)))
	m.mu.Lock()
	defer m.mu.Unlock()
	m.resources = append(m.resources, Resource{Token: args.TypeToken, Name: args.Name, JSON: text, Inputs: args.Inputs, Request: args.RegisterRPC})
	outputs := args.Inputs.Copy()
	if m.Live != nil {
		m.Live(args.TypeToken, outputs)
	}
	return args.Name, outputs, err
}

// Call implements [pulumi.MockResourceMonitor].
func (*Mocks) Call(pulumi.MockCallArgs) (resource.PropertyMap, error) {
	return resource.PropertyMap{}, nil
}

func revealed(v resource.PropertyValue) any {
	return v.MapRepl(nil, func(inner resource.PropertyValue) (any, bool) {
		switch {
		case inner.IsSecret():
			return revealed(inner.SecretValue().Element), true
		case inner.IsComputed():
			return "<unknown>", true
		}
		return nil, false
	})
}

// Outcome is the result of one program of [Main].
type Outcome struct {
	Resources []Resource
	Error     string
}

// Main reads each program's configuration as JSON from standard input, and writes its [Outcome] to standard output.
func Main(programs map[string]pulumi.RunFunc) {
	log.SetOutput(os.Stderr) // Pulumi's packages silence it.
	var configs map[string]map[string]string
	if err := json.NewDecoder(os.Stdin).Decode(&configs); err != nil {
		log.Fatal(err)
	}
	outcomes := map[string]Outcome{}
	for name, program := range programs {
		resources, err := (&Mocks{Config: configs[name]}).Run(program)
		outcome := Outcome{Resources: resources}
		if err != nil {
			outcome.Error = err.Error()
		}
		outcomes[name] = outcome
	}
	if err := json.NewEncoder(os.Stdout).Encode(outcomes); err != nil {
		log.Fatal(err)
	}
}
