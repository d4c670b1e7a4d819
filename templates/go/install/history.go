package install

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/templates/go/decide"
	"github.com/crd2sdk/crd2sdk/templates/go/stack"
	"github.com/crd2sdk/crd2sdk/templates/go/wire"
)

// recordKey is the component's output that holds its record, as JSON.
const recordKey = "crd2sdk"

// record is what one run tells the next. Nothing in it is secret.
type record struct {
	CRDs map[string]decide.Written `json:"crds,omitempty"`
	// Patches are the children that the run has left in the state as patches.
	Patches []patchRef `json:"patches,omitempty"`
	// Deletes names the CRDs that have a child which deletes them, or did.
	Deletes []string `json:"deletes,omitempty"`
}

// recordOnce returns the record for the next run. It fails if the component's work does, and that fails the program.
func (in *installation) recordOnce(done func() (*outcome, error)) pulumi.Output {
	return wire.Defer(in.ctx, func() (resource.PropertyValue, []pulumi.Resource, error) {
		if _, err := done(); err != nil {
			return resource.PropertyValue{}, nil, err
		}
		data, err := json.Marshal(in.next)
		return resource.NewProperty(string(data)), nil, err
	})
}

// history is what the stack held of a component before this run.
type history struct {
	saved     stack.State
	component resource.URN
	record
	// patched names the CRDs that the component has applied, if it has no record.
	patched []string
	// status is the component's output, which names its release.
	status resource.PropertyValue
	// aliased says that the component's options give it another name.
	aliased bool
}

func (in *installation) readHistory(component resource.URN) (*history, error) {
	h := &history{saved: in.state, component: component, aliased: len(in.given.Aliases) > 0}
	if len(h.saved) == 0 {
		return h, nil
	}
	// The engine has carried the outputs over, by whatever alias of the component or of a parent.
	var state struct {
		pulumi.ResourceState
		Status wire.Untyped `pulumi:"status"`
		Record wire.Untyped `pulumi:"crd2sdk"`
	}
	if err := in.ctx.RegisterResource(string(component.Type()), in.name, nil, &state, pulumi.URN_(string(component))); err != nil {
		return nil, err
	}
	outputs, _, err := wire.Resolve(in.ctx.Context(), map[string]any{"status": state.Status, recordKey: state.Record})
	if err != nil {
		return nil, err
	}
	h.status, _ = lookup(outputs, "status")
	if data := text(outputs, recordKey); data != "" {
		return h, json.Unmarshal([]byte(data), &h.record)
	}
	h.findPatches()
	return h, nil
}

// findPatches stands in for the record, which the first SDKs did not write.
func (h *history) findPatches() {
	for _, urn := range slices.Sorted(maps.Keys(h.saved)) {
		if urn.Type() != crdPatchType {
			continue
		}
		crd := text(h.saved[urn](), "metadata", "name")
		for _, role := range []string{crd, "adopt-" + crd, "owner-" + crd} {
			if urn == h.childURN(crdPatchType, role) {
				h.Patches = append(h.Patches, patchRef{Role: role, Object: crdObject(crd)})
			}
		}
		if urn == h.childURN(crdPatchType, crd) {
			h.patched = append(h.patched, crd)
		}
	}
}

func (h *history) childURN(token, role string) resource.URN {
	if !h.component.IsValid() {
		return "" // under mocks
	}
	return resource.NewURN(h.component.Stack(), h.component.Project(), h.component.QualifiedType(), tokens.Type(token), h.component.Name()+"-"+role)
}

func (h *history) has(token, role string) bool { return h.saved[h.childURN(token, role)] != nil }

// savedRelease is a release in the state.
type savedRelease struct {
	urn     resource.URN
	id      decide.ReleaseID
	outputs resource.PropertyValue
}

func (r *savedRelease) revision() int {
	revision, _ := lookup(r.outputs, "status", "revision")
	number, _ := revision.V.(float64)
	return int(number)
}

func (h *history) releases(match func(*savedRelease) bool) (found []*savedRelease) {
	for _, urn := range slices.Sorted(maps.Keys(h.saved)) {
		if urn.Type() == releaseType {
			outputs := h.saved[urn]()
			if r := (&savedRelease{urn, releaseID(outputs), outputs}); match(r) {
				found = append(found, r)
			}
		}
	}
	return found
}

func releaseID(v resource.PropertyValue) decide.ReleaseID {
	return decide.ReleaseID{Namespace: text(v, "namespace"), Name: text(v, "name")}
}

// ownRelease returns the component's release, or nil. It allows for a component that had another URN.
func (h *history) ownRelease(chart string) *savedRelease {
	isChild := func(r *savedRelease) bool { return strings.HasSuffix(r.urn.Name(), "-"+releaseRole) }
	for _, match := range []func(*savedRelease) bool{
		func(r *savedRelease) bool { return r.urn == h.childURN(releaseType, releaseRole) },
		func(r *savedRelease) bool { return isChild(r) && r.id == releaseID(h.status) },
	} {
		if found := h.releases(match); len(found) > 0 {
			return found[0]
		}
	}
	if found := h.releases(func(r *savedRelease) bool {
		return h.aliased && isChild(r) && text(r.outputs, "status", "chart") == chart
	}); len(found) == 1 {
		return found[0]
	}
	return nil
}

// releaseToAdopt returns the release of another resource that has the given name and namespace, or nil.
// With no name, it is the one of the same chart.
func (h *history) releaseToAdopt(chart string, id decide.ReleaseID) (*savedRelease, error) {
	found := h.releases(func(r *savedRelease) bool {
		return (id.Namespace == "" || r.id.Namespace == id.Namespace) && (r.id.Name == id.Name || id.Name == "" && text(r.outputs, "status", "chart") == chart)
	})
	switch len(found) {
	case 0:
		return nil, nil
	case 1:
		return found[0], nil
	}
	return nil, fmt.Errorf("HelmOptions.AdoptRelease fits both %s and %s. Set HelmOptions.Name and HelmOptions.Namespace", found[0].urn, found[1].urn)
}

// memory returns what package decide needs of the history.
func (h *history) memory(release *savedRelease) decide.Memory {
	m := decide.Memory{CRDs: h.CRDs, Patched: h.patched, Deleters: map[string]string{}}
	if release != nil {
		m.Release = &release.id
	}
	for urn, outputs := range h.saved {
		if urn.Type() == crdType && !slices.Contains(h.deletes(), text(outputs(), "metadata", "name")) {
			m.Deleters[text(outputs(), "metadata", "uid")] = string(urn)
		}
	}
	return m
}

// deletes returns the CRDs that the component has a deleting child for.
func (h *history) deletes() (names []string) {
	for urn, outputs := range h.saved {
		if urn.Type() != crdType {
			continue
		}
		crd := text(outputs(), "metadata", "name")
		moved := strings.HasSuffix(urn.Name(), "-"+deleteRole+crd) && (h.aliased || slices.Contains(h.Deletes, crd))
		if moved || urn == h.childURN(crdType, deleteRole+crd) {
			names = append(names, crd)
		}
	}
	return names
}
