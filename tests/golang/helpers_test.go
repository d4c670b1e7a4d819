// Package golang_test runs generated Go SDKs under Pulumi's mocks.
package golang_test

import (
	"context"
	"encoding/json"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"

	"github.com/crd2sdk/crd2sdk/tests/internal/roundtrip/record"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type registered []record.Resource

func run(t *testing.T, mocks *record.Mocks, program pulumi.RunFunc) registered {
	t.Helper()
	resources, err := mocks.Run(program)
	check(t, err)
	return resources
}

func (all registered) named(t *testing.T, name string) record.Resource {
	t.Helper()
	i := slices.IndexFunc(all, func(r record.Resource) bool { return r.Name == name })
	if i < 0 {
		t.Fatalf("%s was not registered", name)
	}
	return all[i]
}

// expectJSON compares one top-level input of a resource.
func expectJSON(t *testing.T, r record.Resource, input, want string) {
	t.Helper()
	var (
		inputs map[string]any
		wanted any
	)
	check(t, json.Unmarshal(r.JSON, &inputs))
	check(t, json.Unmarshal([]byte(want), &wanted))
	if difference := cmp.Diff(wanted, inputs[input]); difference != "" {
		t.Errorf("%s of %s (-want +got)\n%s", input, r.Name, difference)
	}
}

func await(t *testing.T, output pulumi.Output) internals.UnsafeAwaitOutputResult {
	t.Helper()
	result, err := internals.UnsafeAwaitOutput(context.Background(), output)
	if err != nil {
		t.Error(err)
	}
	return result
}
