package tfprovider

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"github.com/crd2sdk/crd2sdk/templates/go/decide"
)

// afterwards is what an install leaves for the time after its release.
type afterwards struct {
	Restores []decide.Patch `json:"restores,omitempty"`
	// Doomed are the CRDs that a destroy deletes while the operator still runs, for the sake of finalizers.
	Doomed []string `json:"doomed,omitempty"`
}

func afterwardsOf(block attributes) (left afterwards) {
	_ = json.Unmarshal([]byte(block.text("afterwards")), &left) // An install that is new has left nothing.
	return left
}

func (s *chartSurvey) afterwards(saved attributes) string {
	left := afterwards{Restores: s.decision.Restores}
	// An upgrade that failed may have overwritten what was to be put back.
	if current := s.decision.Current; current != nil && current.Status == "failed" {
		for _, p := range afterwardsOf(saved).Restores {
			if !slices.ContainsFunc(left.Restores, func(newer decide.Patch) bool { return newer.Fields.Name() == p.Fields.Name() }) {
				left.Restores = append(left.Restores, p)
			}
		}
	}
	for _, c := range slices.Concat(s.intent.Applied, s.intent.Rendered) {
		_, group, _ := strings.Cut(c.Name(), ".")
		// Helm cannot uninstall a release that has objects of a kind that is gone.
		isHeld := s.objects == nil || slices.ContainsFunc(s.objects, func(o decide.Tree) bool { return o.GroupKind() == c.DefinedKind()+"."+group })
		if s.block.flag("delete_crds") && !isHeld {
			left.Doomed = append(left.Doomed, c.Name())
		}
	}
	return string(encode(left))
}

// installedResource is crd2sdk_installed. It follows a helm_release, and so is destroyed before it.
type installedResource struct{ *provider }

func (*installedResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "crd2sdk_installed"
}

func (*installedResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{Description: "What a generated modules/chart does after its helm_release.", Attributes: map[string]schema.Attribute{
		"name": schema.StringAttribute{Required: true}, "namespace": schema.StringAttribute{Required: true},
		"revision": schema.Int64Attribute{Required: true, Description: "The release's revision, as the Helm provider has it."},
		"witness": schema.BoolAttribute{Optional: true,
			Description: "An input of the release that it ignores once it exists. So a first plan knows it only if the state has the release."},
		"adopt_release": optionalFlag(""),
		"afterwards":    schema.StringAttribute{Required: true, Sensitive: true, Description: "What crd2sdk_install has left to do."},
	}}
}

// checkCluster refuses a configuration in which the two providers see different clusters.
func (s *survey) checkCluster(ctx context.Context, block attributes) error {
	live, err := s.release(ctx, releaseID(block))
	if revision, _ := plain(block["revision"]).(float64); err == nil && (live == nil || live.Revision < int(revision)) {
		return fmt.Errorf(`the provider "helm" has the release %s, and the cluster of the provider "crd2sdk" does not. `+
			"Configure both for the same cluster, under the same aliases, and leave Helm its default storage driver", releaseID(block))
	}
	return err
}

// checkVacant refuses a release that runs and is not in the state. The install cannot tell that of one that Terraform has made.
func (s *survey) checkVacant(ctx context.Context, block attributes) error {
	live, err := s.release(ctx, releaseID(block))
	if live != nil && live.Deployed > 0 && live.Status != "uninstalled" && plain(block["adopt_release"]) == false {
		return fmt.Errorf("the cluster already has the Helm release %s, and the state does not. If no other configuration has it, as after "+
			"a run that was killed, set helm_adopt_release to take it over. If the state has it elsewhere, add a moved block", live.ID)
	}
	return err
}

// ModifyPlan stops a first run before any write, where the state and the cluster disagree about the release.
func (r *installedResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	block := attributesOf(req.Plan.Raw)
	if req.Plan.Raw.IsNull() || !req.State.Raw.IsNull() || !block.areKnown("name", "namespace") {
		return
	}
	s, err := r.survey(ctx, true)
	if err == nil && block.areKnown("witness") {
		err = s.checkCluster(ctx, block)
	} else if err == nil {
		err = s.checkVacant(ctx, block)
	}
	if !errors.Is(err, errUndecided) {
		report(&resp.Diagnostics, "The install cannot go ahead", err)
	}
}

func (r *installedResource) finish(ctx context.Context, block attributes) error {
	s, err := r.survey(ctx, false)
	if err == nil {
		err = s.checkCluster(ctx, block)
	}
	if err != nil {
		return err
	}
	return s.patch(ctx, afterwardsOf(block).Restores)
}

func (r *installedResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	if !report(&resp.Diagnostics, "Cannot finish the install", r.finish(ctx, attributesOf(req.Plan.Raw))) {
		resp.State.Raw = req.Plan.Raw
	}
}

func (r *installedResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	if !report(&resp.Diagnostics, "Cannot finish the install", r.finish(ctx, attributesOf(req.Plan.Raw))) {
		resp.State.Raw = req.Plan.Raw
	}
}

func (*installedResource) Read(context.Context, resource.ReadRequest, *resource.ReadResponse) {}

func (r *installedResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	report(&resp.Diagnostics, "Cannot delete the CRDs", r.deleteCRDs(ctx, afterwardsOf(attributesOf(req.State.Raw)).Doomed))
}
