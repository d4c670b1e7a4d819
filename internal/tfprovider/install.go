package tfprovider

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/crd2sdk/crd2sdk/internal/apply"
	"github.com/crd2sdk/crd2sdk/templates/go/decide"
)

// installResource is crd2sdk_install. It comes before a helm_release: it decides, writes the CRDs, and computes the release's inputs.
type installResource struct{ *provider }

func (*installResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "crd2sdk_install"
}

var valueAttributes = []string{"values", "values_yaml", "other_values"}

func (*installResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{Description: "What a generated modules/chart does before its helm_release. Its README explains the inputs.", Attributes: crdAttributes()}
	maps.Copy(resp.Schema.Attributes, map[string]schema.Attribute{
		"name": schema.StringAttribute{Required: true}, "namespace": schema.StringAttribute{Required: true},
		"values": schema.DynamicAttribute{Required: true}, "values_yaml": optionalTexts(""), "other_values": schema.DynamicAttribute{Optional: true},
		"chart": optionalText(""), "repository": optionalText(""), "version": optionalText(""),
		"repository_username": optionalText(""), "repository_password": schema.StringAttribute{Optional: true, Sensitive: true},
		"skip_crds": optionalFlag(""), "take_ownership": optionalFlag(""), "adopt_release": optionalFlag(""), "reset_values": optionalFlag(""),
		"options": schema.DynamicAttribute{Optional: true, Description: "The other inputs of the release, whose change is an upgrade too."},

		"release_chart": schema.StringAttribute{Computed: true}, "release_repository": schema.StringAttribute{Computed: true},
		"release_version":      schema.StringAttribute{Computed: true},
		"release_values":       schema.ListAttribute{Computed: true, Sensitive: true, ElementType: types.StringType, Description: "Layers of JSON."},
		"release_reset_values": schema.BoolAttribute{Computed: true},
		"release_replace":      schema.BoolAttribute{Computed: true}, "release_upgrade_install": schema.BoolAttribute{Computed: true},
		"afterwards": schema.StringAttribute{Computed: true, Sensitive: true, Description: "What is left for crd2sdk_installed, as JSON."},
	})
}

// decidedAttributes are known only once the apply has looked at the cluster.
var decidedAttributes = []string{"crds", "release_replace", "release_upgrade_install", "afterwards"}

// request fills in the attributes that follow from the configuration alone.
func (r *installResource) request(block attributes, diags *diag.Diagnostics) *request {
	module, plan, err := r.readPlan(block)
	if report(diags, "Cannot read the module", err) {
		return nil
	}
	req := &request{block: block, plan: plan, module: module, id: releaseID(block)}
	if req.values, err = readValues(block, module, plan); report(diags, "The values of the chart "+plan.Name+" are not valid", err) {
		return nil
	}
	if block.areKnown(valueAttributes...) {
		var layers []string
		for _, layer := range req.values.layers {
			layers = append(layers, string(encode(layer)))
		}
		// Empty layers beyond those are what has forced an upgrade.
		if before := block.texts("release_values"); len(before) < len(layers) || !slices.Equal(before[:len(layers)], layers) {
			block.set("release_values", layers)
		}
	}
	if !block.areKnown(locationAttributes[:3]...) {
		err = errors.New("helm_chart, helm_repository and helm_version must be known in the plan, where the Helm provider fetches the chart")
	} else if err = req.locate(); err == nil && block.areKnown("exclude_crds") {
		err = plan.CheckExcluded(block.texts("exclude_crds"), req.source)
	}
	if refuse(diags, err, "helm_") {
		return nil
	}
	block.set("release_chart", req.chart)
	block.set("release_version", req.version)
	if block.set("release_repository", nil); req.repository != "" {
		block.set("release_repository", req.repository)
	}
	return req
}

func (r *installResource) decide(ctx context.Context, req *request, saved attributes, notes installNotes, planning, unchanged bool) (s *chartSurvey, err error) {
	s = &chartSurvey{request: req, notes: notes}
	options := []string{"name", "namespace", "exclude_crds", "overwrite_crds", "delete_crds", "skip_crds", "take_ownership", "adopt_release", "reset_values"}
	if !req.block.areKnown(slices.Concat(options, locationAttributes)...) || req.plan.IsOpen(req.values.merged) {
		return s, errUndecided
	}
	if s.survey, err = r.survey(ctx, planning); err == nil {
		err = s.decideOn(ctx, saved, unchanged)
	}
	return s, err
}

// Terraform uninstalls a release that moves before it applies anything else, so only the plan can refuse that.
var errBlindMove = errors.New("helm_name or helm_namespace may change, which uninstalls the release, and this plan cannot tell whether that is safe, " +
	"since it cannot see the cluster or lacks an input. Apply what those inputs come from first, and move the release in an apply of its own")

func (r *installResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() {
		return
	}
	block, saved := attributesOf(req.Plan.Raw), attributesOf(req.State.Raw)
	unchanged := block["crds"].IsKnown()
	request := r.request(block, &resp.Diagnostics)
	if request == nil {
		return
	}
	s, err := r.decide(ctx, request, saved, recall[installNotes](ctx, req.Private), true, unchanged)
	undecided := errors.Is(err, errUndecided)
	if undecided && len(saved) > 0 && releaseID(saved) != request.id {
		undecided, err = false, errBlindMove
	}
	if !undecided && conclude(&resp.Diagnostics, s.decision, err, "helm_") {
		return
	}
	if s.drifted {
		resp.Diagnostics.AddWarning("About the install", fmt.Sprintf("Someone has changed the values of the release %s. The apply puts the configuration's back.", s.id))
		block.set("release_values", append(block.texts("release_values"), "{}"))
		block.set("release_reset_values", tftypes.UnknownValue)
	}
	if w := s.intent.Release; w != nil && len(saved) == 0 && len(w.KnownCRDs) > 0 && len(s.intent.Rendered) == 0 && len(block.texts("values_yaml")) > 0 {
		resp.Diagnostics.AddWarning("About the install", "The values switch the chart's CRDs off. If helm_values has the chart's own defaults, take that switch out.")
	}
	if undecided || !unchanged || s.drifted || s.hasWork(saved) || !block["release_chart"].Equal(saved["release_chart"]) {
		for _, name := range decidedAttributes {
			block.set(name, tftypes.UnknownValue)
		}
	}
	if !block["release_reset_values"].IsKnown() && block.areKnown(valueAttributes...) && (!undecided || len(s.values.merged.Leaves()) > 0) {
		block.set("release_reset_values", s.resetsValues(saved))
	}
	resp.Plan.Raw = block.value(req.Plan.Raw.Type())
}

// hasWork reports whether the cluster, and not the configuration, calls for an apply.
func (s *chartSurvey) hasWork(saved attributes) bool {
	d := s.decision
	return len(d.Patches) > 0 || !s.steady && (d.Current == nil || d.Current.Status != "deployed" || s.afterwards(saved) != saved.text("afterwards"))
}

// resetsValues is for an upgrade with no values at all, which would otherwise keep the old ones.
func (s *chartSurvey) resetsValues(saved attributes) bool {
	return saved.flag("release_reset_values") || len(s.values.merged.Leaves()) == 0 && s.decision.Current != nil && len(s.decision.Current.Values.Leaves()) > 0
}

func (r *installResource) write(ctx context.Context, plan tftypes.Value, saved attributes, notes installNotes, state *tftypes.Value, into private, diags *diag.Diagnostics) {
	block := attributesOf(plan)
	request := r.request(block, diags)
	if request == nil {
		return
	}
	r.definitions.Lock()
	s, err := r.decide(ctx, request, saved, notes, false, false)
	if err == nil {
		err = s.patch(ctx, s.decision.Patches)
	}
	if r.definitions.Unlock(); err == nil {
		err = s.makeWay(ctx)
	}
	// The plan has given the notes.
	if refuse(diags, err, "helm_") {
		return
	}
	start, names := s.decision.Start, namesOf(slices.Concat(s.intent.Applied, s.intent.Rendered))
	notes = installNotes{CRDs: s.decision.CRDs, Began: s.notes.Began || s.occupant == nil || start.ReuseName}
	if block.flag("delete_crds") {
		notes.Doomed = names
	}
	if !block["release_reset_values"].IsKnown() {
		block.set("release_reset_values", s.resetsValues(saved))
	}
	block.set("crds", names)
	block.set("release_replace", start.ReuseName)
	// A run may die after Helm has installed the release, and before Terraform has saved it.
	block.set("release_upgrade_install", !start.ReuseName && (notes.Began || block.flag("adopt_release")))
	block.set("afterwards", s.afterwards(saved))
	*state = block.value(plan.Type())
	diags.Append(note(ctx, into, notes)...)
}

// makeWay returns once Helm's first try can succeed. Terraform makes no second, and that would skip the post-install hooks.
func (s *chartSurvey) makeWay(ctx context.Context) error {
	if err := s.awaitEstablished(ctx, s.decision.Patches); err != nil {
		return err
	}
	if pending := s.decision.Start.EndPending; pending != nil {
		secret, err := decide.EmptyRevision(pending, decide.WasKilled)
		if err == nil {
			_, _, err = s.client.Apply(ctx, apply.Write{Ref: refOf(secret), Body: encode(secret.Root), Manager: "crd2sdk"})
		}
		if err != nil {
			return fmt.Errorf("cannot end the pending install of %s: %w", s.id, err)
		}
	}
	tried := map[string]bool{}
	for _, object := range s.objects {
		if slices.Contains(s.plan.Foreign, object.GroupKind()) && object.HookEvents() == "" && !tried[object.GroupKind()] {
			tried[object.GroupKind()] = true
			if err := s.awaitAdmission(ctx, object); err != nil {
				return err
			}
		}
	}
	return nil
}

// awaitAdmission waits until another operator would judge an object of the chart. Its verdict is Helm's to report.
func (s *chartSurvey) awaitAdmission(ctx context.Context, object decide.Tree) error {
	m := manifest{Tree: object, Ref: refOf(object)}
	if metadata, _ := object.Root.(fields)["metadata"].(fields); m.Namespace == "" {
		m.Namespace = s.id.Namespace
	} else {
		delete(metadata, "namespace")
	}
	wait := m.patience(ctx, s.deadline)
	wait.Wordings = s.module.NotReady
	err := wait.Do(ctx, func() error {
		_, _, err := s.client.Apply(ctx, apply.Write{Ref: m.Ref, Body: encode(object.Root), Manager: "crd2sdk", Force: true, DryRun: true})
		return err
	})
	if _, gaveUp := errors.AsType[apply.GaveUp](err); gaveUp {
		return fmt.Errorf("%s\nTo wait longer, set the provider's wait_timeout", m.redact(err.Error()))
	}
	return ctx.Err()
}

func (r *installResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	r.write(ctx, req.Plan.Raw, attributes{}, installNotes{}, &resp.State.Raw, resp.Private, &resp.Diagnostics)
}

func (r *installResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	r.write(ctx, req.Plan.Raw, attributesOf(req.State.Raw), recall[installNotes](ctx, req.Private), &resp.State.Raw, resp.Private, &resp.Diagnostics)
}

// Read has nothing to do, since each plan looks at the cluster.
func (*installResource) Read(context.Context, resource.ReadRequest, *resource.ReadResponse) {}

func (r *installResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	report(&resp.Diagnostics, "Cannot delete the CRDs", r.deleteCRDs(ctx, recall[installNotes](ctx, req.Private).Doomed))
}
