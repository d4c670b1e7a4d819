package tfprovider

import (
	"context"
	"errors"
	"os"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/crd2sdk/crd2sdk/templates/go/decide"
)

// crdsResource is crd2sdk_crds, the CRDs that no chart ships.
type crdsResource struct{ *provider }

func (*crdsResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "crd2sdk_crds"
}

// crdAttributes are those of both kinds of install.
func crdAttributes() map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"module":         schema.StringAttribute{Required: true, Description: "The folder of the generated module."},
		"generation":     schema.StringAttribute{Required: true, Description: "A digest of the module's files."},
		"exclude_crds":   optionalTexts("CRDs to leave alone, by name or by pattern."),
		"overwrite_crds": optionalTexts("CRDs to write whatever they lose, by name or by pattern."),
		"delete_crds":    optionalFlag("Whether a destroy deletes the CRDs, and every object of their kinds."),
		"crds": schema.ListAttribute{Computed: true, ElementType: types.StringType,
			Description: "The CRDs that the module brings. It is unknown in a plan that may write one."},
	}
}

func (*crdsResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{Description: "The body of a generated modules/crds.", Attributes: crdAttributes()}
}

// readPlan also refuses a module that is too new for this provider.
func (p *provider) readPlan(block attributes) (*module, *decide.Plan, error) {
	module, err := p.module(block.text("module"))
	if err != nil {
		return nil, nil, err
	}
	plan, err := decide.ReadPlan(os.DirFS(block.text("module")))
	return module, plan, err
}

// refuse is report for an install, whose options start with prefix.
func refuse(diags *diag.Diagnostics, err error, prefix string) (failed bool) {
	return err != nil && report(diags, "The install cannot go ahead", errors.New(respell(err.Error(), prefix)))
}

// conclude reports a decision's notes, or else its refusal.
func conclude(diags *diag.Diagnostics, decision *decide.Decision, err error, prefix string) (failed bool) {
	if refuse(diags, err, prefix) {
		return true
	}
	for _, line := range decision.Notes {
		diags.AddWarning("About the install", respell(line, prefix))
	}
	return false
}

func (r *crdsResource) decide(ctx context.Context, block attributes, notes installNotes, planning bool) (*survey, *decide.Decision, []string, error) {
	_, plan, err := r.readPlan(block)
	if err != nil {
		return nil, nil, nil, err
	} else if !block.areKnown("exclude_crds", "overwrite_crds") {
		return nil, nil, nil, errUndecided
	}
	crds, err := shipped(plan, plan.Extra, block.texts("exclude_crds"))
	if err = errors.Join(err, decide.CheckExcluded(block.texts("exclude_crds"), plan.Extra)); err != nil {
		return nil, nil, nil, err
	}
	s, err := r.survey(ctx, planning)
	if err != nil {
		return nil, nil, nil, err
	}
	decision, err := s.decide(ctx, decide.Intent{
		Versions: decide.Versions{Chart: plan.Version, SDK: plan.SDKVersion}, Applied: crds, Overwrite: block.texts("overwrite_crds"), Options: "CRDsArgs",
	}, decide.Memory{CRDs: notes.CRDs}, decide.Cluster{})
	return s, decision, namesOf(crds), err
}

func (r *crdsResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() {
		return
	}
	block := attributesOf(req.Plan.Raw)
	_, decision, _, err := r.decide(ctx, block, recall[installNotes](ctx, req.Private), true)
	if errors.Is(err, errUndecided) || !conclude(&resp.Diagnostics, decision, err, "") && len(decision.Patches) > 0 {
		block.set("crds", tftypes.UnknownValue)
		resp.Plan.Raw = block.value(req.Plan.Raw.Type())
	}
}

func (r *crdsResource) write(ctx context.Context, plan tftypes.Value, notes installNotes, state *tftypes.Value, into private, diags *diag.Diagnostics) {
	block := attributesOf(plan)
	r.definitions.Lock()
	s, decision, names, err := r.decide(ctx, block, notes, false)
	if err == nil {
		err = s.patch(ctx, decision.Patches)
	}
	if r.definitions.Unlock(); err == nil {
		err = s.awaitEstablished(ctx, decision.Patches)
	}
	// The plan has given the notes.
	if refuse(diags, err, "") {
		return
	}
	if notes = (installNotes{CRDs: decision.CRDs}); block.flag("delete_crds") {
		notes.Doomed = names
	}
	block.set("crds", names)
	*state = block.value(plan.Type())
	diags.Append(note(ctx, into, notes)...)
}

func (r *crdsResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.write(ctx, req.Plan.Raw, installNotes{}, &resp.State.Raw, resp.Private, &resp.Diagnostics)
}

func (r *crdsResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	r.write(ctx, req.Plan.Raw, recall[installNotes](ctx, req.Private), &resp.State.Raw, resp.Private, &resp.Diagnostics)
}

// Read has nothing to do, since each plan looks at the cluster.
func (*crdsResource) Read(context.Context, resource.ReadRequest, *resource.ReadResponse) {}

func (r *crdsResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	report(&resp.Diagnostics, "Cannot delete the CRDs", r.deleteCRDs(ctx, recall[installNotes](ctx, req.Private).Doomed))
}
