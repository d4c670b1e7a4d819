package tfprovider

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"

	"github.com/crd2sdk/crd2sdk/internal/apply"
	"github.com/crd2sdk/crd2sdk/templates/go/decide"
)

// liveObject is an object as the cluster has it.
type liveObject struct {
	decide.Tree
	data []byte
}

func parseLive(data []byte) (*liveObject, error) {
	root, err := parseJSON(data)
	if _, isObject := root.(fields); !isObject {
		return nil, errors.Join(errors.New("the server has answered with no object"), err)
	}
	return &liveObject{decide.Tree{Root: root}, data}, nil
}

// get returns nil if there is no such object.
func get(ctx context.Context, client *apply.Client, ref apply.Ref) (*liveObject, error) {
	data, err := client.Get(ctx, ref)
	if err != nil || data == nil {
		return nil, err
	}
	return parseLive(data)
}

func (live *liveObject) fields() fields { return live.Root.(fields) }

// fill sets the computed attributes of a crd2sdk_object.
func (live *liveObject) fill(block attributes) {
	status := live.fields()["status"]
	if status == nil {
		status = fields{}
	}
	block.set("uid", live.Text("metadata", "uid"))
	block.set("status", string(encode(status)))
}

// objectSource is the data source crd2sdk_object.
type objectSource struct{ *provider }

func (*objectSource) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = objectType
}

func (*objectSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema.Description = "Reads an object that exists."
	resp.Schema.Attributes = map[string]schema.Attribute{
		"api_version": schema.StringAttribute{Required: true, Description: "The group and version, such as example.com/v1."},
		"kind":        schema.StringAttribute{Required: true},
		"name":        schema.StringAttribute{Required: true},
		"namespace":   schema.StringAttribute{Optional: true, Description: `The default is "default".`},
		"object":      schema.DynamicAttribute{Computed: true, Description: "The object, less its managed fields and the data of a Secret."},
		"secret_data": schema.DynamicAttribute{Computed: true, Sensitive: true, Description: "The data of a Secret, in base64."},
	}
}

func (s *objectSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	block := attributesOf(req.Config.Raw)
	ref := apply.Ref{APIVersion: block.text("api_version"), Kind: block.text("kind"), Namespace: block.text("namespace"), Name: block.text("name")}
	var live *liveObject
	client, err := s.connect(ctx)
	if err == nil {
		err = patience(ctx, ref, s.deadline).Do(ctx, func() (err error) { live, err = get(ctx, client, ref); return err })
	}
	if err == nil && (live == nil || live.Text("apiVersion") != ref.APIVersion) {
		err = fmt.Errorf("the cluster has no such object in %s", ref.APIVersion)
	}
	if report(&resp.Diagnostics, "Cannot read "+ref.String(), err) {
		return
	}
	metadata, _ := live.fields()["metadata"].(fields)
	annotations, _ := metadata["annotations"].(fields)
	delete(metadata, "managedFields")
	// It repeats the whole object, with a Secret's data.
	delete(annotations, "kubectl.kubernetes.io/last-applied-configuration")
	if isSecret(ref) {
		block["secret_data"] = dynamic(live.fields()["data"])
		delete(live.fields(), "data")
	}
	block["object"] = dynamic(live.Root)
	resp.State.Raw = block.value(req.Config.Raw.Type())
}
