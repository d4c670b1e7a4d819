package tfprovider

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/apply"
	"github.com/crd2sdk/crd2sdk/internal/verdict"
	"github.com/crd2sdk/crd2sdk/templates/go/decide"
)

const objectType = "crd2sdk_object"

// objectResource is crd2sdk_object. This file plans it; write.go, ownership.go, drift.go and adopt.go do the rest.
type objectResource struct{ *provider }

func (*objectResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = objectType
}

func optionalText(description string) schema.Attribute {
	return schema.StringAttribute{Optional: true, Description: description}
}

func optionalFlag(description string) schema.Attribute {
	return schema.BoolAttribute{Optional: true, Description: description}
}

func optionalTexts(description string) schema.Attribute {
	return schema.ListAttribute{Optional: true, ElementType: types.StringType, Description: description}
}

func (*objectResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema.Description = "One object of any kind, written with server-side apply once its operator is ready."
	resp.Schema.Attributes = map[string]schema.Attribute{
		"manifest":            schema.DynamicAttribute{Required: true, Description: `The object. A null is not sent, and "!!null" sends one.`},
		"module":              optionalText("The folder of the generated module whose schema the manifest must fit."),
		"field_manager":       optionalText(`The field manager. The default is "terraform".`),
		"force_conflicts":     optionalFlag("Whether to take back fields that someone else has changed. The default is true."),
		"keep_on_destroy":     optionalFlag("Whether the object stays in the cluster when the resource is destroyed."),
		"patch_existing":      optionalFlag("Whether to set only these fields of an object that exists. A destroy then removes only them."),
		"ignore_fields":       optionalTexts("Dotted paths at which a change in the cluster is not drift."),
		"wait_for_conditions": schema.MapAttribute{Optional: true, ElementType: types.StringType, Description: "Status conditions to wait for after each write."},
		"wait_for_fields":     schema.MapAttribute{Optional: true, ElementType: types.StringType, Description: "Values to wait for after each write, by their paths."},
		"wait_timeout":        optionalText("How long each wait may last, if not as long as the provider says."),
		"uid":                 schema.StringAttribute{Computed: true, Description: "The object's UID."},
		"status": schema.StringAttribute{Computed: true, Sensitive: true,
			Description: "The object's status, as JSON. It is sensitive, since an operator may copy anything there."},
	}
}

// manifest is what a block would send.
type manifest struct {
	decide.Tree
	apply.Ref
	// isNamed is false while a part of the Ref is unknown.
	isNamed bool
	// given is the value in the block.
	given tftypes.Value
}

func manifestOf(block attributes) manifest {
	m := manifest{given: opened(block)}
	m.Root = sent(plain(m.given))
	m.Ref = refOf(m.Tree)
	root, _ := m.Root.(fields)
	metadata, _ := root["metadata"].(fields)
	m.isNamed = true
	for _, part := range []any{m.Root, root["apiVersion"], root["kind"], root["metadata"], metadata["name"], metadata["namespace"]} {
		m.isNamed = m.isNamed && part != decide.Unknown
	}
	return m
}

func refOf(object decide.Tree) apply.Ref {
	return apply.Ref{APIVersion: object.Text("apiVersion"), Kind: object.Text("kind"), Namespace: object.Text("metadata", "namespace"), Name: object.Text("metadata", "name")}
}

// ModifyPlan runs again just before the apply, and then checks what was unknown.
func (r *objectResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if r.isMisplaced(ctx, req.Private, resp.Private, &resp.Diagnostics) || req.Plan.Raw.IsNull() {
		return
	}
	plan, state := attributesOf(req.Plan.Raw), attributesOf(req.State.Raw)
	wanted := manifestOf(plan)
	warnings, err := r.check(ctx, plan, wanted)
	title := strings.TrimSpace(wanted.Kind + " " + wanted.Name)
	for _, warning := range warnings {
		resp.Diagnostics.AddWarning(title, warning)
	}
	if report(&resp.Diagnostics, strings.TrimSpace(title+" is not valid"), err) || req.State.Raw.IsNull() {
		return
	}
	saved := wanted
	if !plan["manifest"].Equal(state["manifest"]) {
		saved = manifestOf(state)
	}
	// A name that is unknown is taken to stay. If it does not, Terraform stops, where a needless replacement would lose data.
	if wanted.isNamed && wanted.Identity() != saved.Identity() {
		resp.RequiresReplace = path.Paths{path.Root("manifest")}
		return
	}
	notes := recall[objectNotes](ctx, req.Private)
	if notes.Foreign && plain(plan["patch_existing"]) != true && plain(plan["keep_on_destroy"]) != true {
		report(&resp.Diagnostics, title+" is someone else's", fmt.Errorf("a destroy would now delete it. Keep patch_existing or keep_on_destroy or, "+
			"to own it, take it out of the state and import it with the ID %q", importID(saved.Ref)))
		return
	}
	// The framework takes a number that Terraform has saved with another precision for a change.
	changes := !reflect.DeepEqual(wanted.Root, saved.Root) || notes.Unready
	for name, value := range plan {
		changes = changes || !slices.Contains([]string{"manifest", "uid", "status"}, name) && !value.Equal(state[name])
	}
	if plan["uid"], plan["status"] = state["uid"], state["status"]; changes {
		plan.set("status", tftypes.UnknownValue)
	}
	resp.Plan.Raw = plan.value(req.Plan.Raw.Type())
}

// check needs no cluster.
func (r *objectResource) check(ctx context.Context, block attributes, m manifest) (warnings []string, err error) {
	module, err := r.module(block.text("module"))
	if err != nil {
		return nil, err
	}
	_, deadlineErr := r.deadlineOf(block)
	_, waitErr := awaitedBy(block)
	if err := errors.Join(deadlineErr, waitErr); err != nil || m.Root == decide.Unknown {
		return nil, err
	}
	var problems []string
	if _, isObject := m.Root.(fields); !isObject || m.isNamed && (m.APIVersion == "" || m.Kind == "") {
		return nil, errors.New("the manifest must be an object with apiVersion, kind and metadata")
	}
	if module.kind != nil {
		found, err := module.kind.CheckPartly(ctx, encode(mapLeaves(m.Root, forVerdict)), block.flag("patch_existing") || !block.areKnown("patch_existing"))
		if err != nil {
			return nil, err
		}
		problems, warnings = m.spell(found.Problems), m.spell(found.Warnings)
		// The server would ignore it, but a change of it would replace the object.
		if m.Namespace != "" && !module.kind.Namespaced() {
			problems = append(problems, "metadata.namespace: this kind has no namespaces")
		}
	}
	if len(problems) == 0 && m.isNamed && m.Name == "" {
		problems = []string{"metadata.name: required field is missing"}
	}
	if len(problems) > 0 {
		err = errors.New("  " + strings.Join(problems, "\n  "))
	}
	return warnings, err
}

func forVerdict(leaf any) any {
	if leaf == decide.Unknown {
		return verdict.Unknown
	}
	return leaf
}

func (m manifest) spell(problems []verdict.Problem) (lines []string) {
	for _, p := range problems {
		path, at := "", m.Root
		for _, step := range p.Path {
			items, isList := at.([]any)
			entries, _ := at.(fields)
			if i, err := strconv.Atoi(step); isList && err == nil && i < len(items) {
				path, at = fmt.Sprintf("%s[%d]", path, i), items[i]
			} else {
				path, at = model.JoinPath(path, step), entries[step]
			}
		}
		message := p.Message
		if p.MayQuote {
			message = m.redact(message)
		}
		if p.Suggestion != "" {
			message += fmt.Sprintf("; did you mean %q?", p.Suggestion)
		}
		lines = append(lines, strings.TrimPrefix(strings.TrimPrefix(path+": "+message, "."), ": "))
	}
	return lines
}
