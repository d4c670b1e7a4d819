package main

import (
	"fmt"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// printer prints each resource that the program registers.
type printer struct{}

func (printer) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	fmt.Println(args.TypeToken, args.Name, args.Inputs.Mappable())
	return args.Name, args.Inputs, nil
}

func (printer) Call(pulumi.MockCallArgs) (resource.PropertyMap, error) { return nil, nil }

func TestUnderMocks(t *testing.T) {
	if err := pulumi.RunErr(resources, pulumi.WithMocks("project", "stack", printer{})); err != nil {
		t.Fatal(err)
	}
}
