package tfprovider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
)

// crdResource is crd2sdk_crd, which only stands in the state. An install writes the CRDs, since it must decide on all at once.
type crdResource struct{ *provider }

func (*crdResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "crd2sdk_crd"
}

func (*crdResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{Description: "Notes a CRD that a generated module holds. It never writes or deletes one.", Attributes: map[string]schema.Attribute{
		"name": schema.StringAttribute{Required: true}, "digest": schema.StringAttribute{Required: true},
	}}
}

func (*crdResource) Create(_ context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.State.Raw = req.Plan.Raw
}

func (*crdResource) Update(_ context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.State.Raw = req.Plan.Raw
}

func (r *crdResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	r.isMisplaced(ctx, req.Private, resp.Private, &resp.Diagnostics)
}

// ModifyPlan is for a plan with no refresh.
func (r *crdResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	r.isMisplaced(ctx, req.Private, resp.Private, &resp.Diagnostics)
}

func (*crdResource) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}

func (*crdResource) MoveState(context.Context) []resource.StateMover {
	return movers(func(block attributes, saved *liveObject, _ formerObject) {
		block.set("name", saved.Text("metadata", "name"))
	})
}
