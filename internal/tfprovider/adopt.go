package tfprovider

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"sigs.k8s.io/yaml"

	"github.com/crd2sdk/crd2sdk/internal/apply"
	"github.com/crd2sdk/crd2sdk/internal/tfschema"
)

// importID is read back by ImportState.
func importID(ref apply.Ref) string {
	return path.Join(ref.APIVersion, ref.Kind, ref.Namespace, ref.Name)
}

// ImportState takes only the object's name. The plan then shows what the configuration sets, and nothing of the cluster's.
func (r *objectResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	parts := strings.Split(req.ID, "/")
	// Only Kubernetes' core group has no name.
	version := 2
	if parts[0] == "v1" {
		version = 1
	}
	if rest := len(parts) - version; rest < 2 || rest > 3 || strings.Contains("/"+req.ID+"/", "//") {
		report(&resp.Diagnostics, "Invalid import ID", errors.New("write GROUP/VERSION/KIND/NAME, with the namespace before the name if there is one"))
		return
	}
	ref := apply.Ref{APIVersion: path.Join(parts[:version]...), Kind: parts[version], Name: parts[len(parts)-1]}
	ref.Namespace = path.Join(parts[version+1 : len(parts)-1]...)
	typ := resp.State.Schema.Type().TerraformType(ctx)
	block := emptyBlock(typ)
	block["manifest"] = dynamic(identityOf(ref))
	resp.State.Raw = block.value(typ)
}

// formerObject is the state of a kubectl_manifest, which the first modules had.
type formerObject struct {
	Body      string   `json:"yaml_body"`
	UID       string   `json:"uid"`
	LiveUID   string   `json:"live_uid"`
	Manager   string   `json:"field_manager"`
	Force     bool     `json:"force_conflicts"`
	Keep      bool     `json:"apply_only"`
	Sensitive []string `json:"sensitive_fields"`
}

// movers take a kubectl_manifest over. fill gets the new state, which is empty, and the object that was last written.
func movers(fill func(block attributes, saved *liveObject, former formerObject)) []resource.StateMover {
	return []resource.StateMover{{StateMover: func(ctx context.Context, req resource.MoveStateRequest, resp *resource.MoveStateResponse) {
		if req.SourceTypeName != "kubectl_manifest" || req.SourceRawState == nil {
			return
		}
		var former formerObject
		err := json.Unmarshal(req.SourceRawState.JSON, &former)
		// The parser's message may quote a secret.
		data, _ := yaml.YAMLToJSON([]byte(former.Body))
		saved, notObject := parseLive(data)
		if err != nil || notObject != nil {
			report(&resp.Diagnostics, "Cannot move a kubectl_manifest", errors.New("its state has no yaml_body with an object"))
			return
		}
		typ := resp.TargetState.Schema.Type().TerraformType(ctx)
		block := emptyBlock(typ)
		fill(block, saved, former)
		resp.TargetState.Raw = block.value(typ)
		// Terraform has not configured the provider yet.
		resp.Diagnostics.Append(note(ctx, resp.TargetPrivate, movedNotes{&movedObject{refOf(saved.Tree), []string{former.UID, former.LiveUID}}})...)
	}}}
}

func (*objectResource) MoveState(context.Context) []resource.StateMover {
	return movers(func(block attributes, saved *liveObject, former formerObject) {
		// The new state does not know yet which values are sensitive.
		for _, dotted := range former.Sensitive {
			hide(saved.fields(), strings.Split(dotted, "."))
		}
		block["manifest"] = dynamic(mapLeaves(saved.Root, func(leaf any) any {
			if leaf == nil {
				return tfschema.ExplicitNull
			}
			return leaf
		}))
		block.set("uid", former.UID)
		block.set("field_manager", former.Manager)
		block.set("force_conflicts", former.Force)
		block.set("keep_on_destroy", former.Keep)
	})
}

// hide leaves a field out, unless it names the object.
func hide(object fields, keys []string) {
	if dotted := strings.Join(keys, "."); dotted == "metadata" {
		metadata, _ := object["metadata"].(fields)
		object["metadata"] = sent(fields{"name": metadata["name"], "namespace": metadata["namespace"]})
		return
	} else if dotted == "metadata.name" || dotted == "metadata.namespace" {
		return
	}
	for _, key := range keys[:len(keys)-1] {
		object, _ = object[key].(fields)
	}
	delete(object, keys[len(keys)-1])
}

// movedNotes are those of a resource that has just been moved, until it has been found in this provider's cluster.
type movedNotes struct {
	Moved *movedObject `json:"moved,omitempty"`
}

type movedObject struct {
	apply.Ref
	UIDs []string
}

// isMisplaced goes by the object's UID. A user who had configured kubectl by hand may not have configured this provider alike.
func (p *provider) isMisplaced(ctx context.Context, notes, into private, diags *diag.Diagnostics) bool {
	moved := recall[movedNotes](ctx, notes).Moved
	if moved == nil {
		return false
	}
	var live *liveObject
	client, err := p.connect(ctx)
	if err == nil {
		live, err = get(ctx, client, moved.Ref)
	}
	if err == nil && (live == nil || !slices.Contains(moved.UIDs, live.Text("metadata", "uid"))) {
		err = errors.New(`the cluster of the provider "crd2sdk" does not have the object that the provider "kubectl" made. Configure crd2sdk as kubectl was, ` +
			"under the same aliases, and pass it to the same modules. If the object was deleted by hand, take it out of the state with `state rm`")
	} else if err == nil {
		diags.Append(note(ctx, into, movedNotes{})...)
	}
	return report(diags, fmt.Sprintf("Cannot move %s to the provider crd2sdk", moved.Ref), err)
}
