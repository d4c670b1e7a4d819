package install

import (
	"path"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// history is what the stack held before this run.
type history struct {
	// outputs are by URN, and only those of releases and CRDs.
	outputs   map[resource.URN]resource.PropertyValue
	component resource.URN
	// protected lists the components that have installed their release with its CRDs kept.
	protected []resource.URN
	// aliased says that the component may have had another name.
	aliased bool
}

// stackResources is the part that matters here of the engine's answer about a stack.
type stackResources struct {
	Resources map[string]struct {
		Outputs struct {
			Name          any `pulumi:"name"`
			Namespace     any `pulumi:"namespace"`
			Version       any `pulumi:"version"`
			Status        any `pulumi:"status"`
			Metadata      any `pulumi:"metadata"`
			ResourceNames any `pulumi:"resourceNames"`
			CRDsKept      any `pulumi:"crdsKept"`
		} `pulumi:"outputs"`
	} `pulumi:"outputs"`
}

func (in *installation) readHistory(aliased bool) *history {
	ctx := in.ctx
	h := &history{outputs: map[resource.URN]resource.PropertyValue{}, component: resource.URN(text(in.await(in.component.URN()))), aliased: aliased}
	if ctx.RunningWithMocks() || !h.component.IsValid() {
		return h
	}
	var stack stackResources
	read := func(name string) error {
		args := struct {
			Name string `pulumi:"stackName"`
		}{name}
		_, err := ctx.InvokePackageRaw("pulumi:pulumi:readStackResourceOutputs", args, &stack, "", pulumi.Parent(in.component))
		return err
	}
	// Self-managed backends of the old layout know a stack only by its short name.
	if err := read(path.Join(ctx.Organization(), ctx.Project(), ctx.Stack())); err != nil && (ctx.Organization() != "organization" || read(ctx.Stack()) != nil) {
		in.warn("cannot read the stack's state, so a downgrade of the chart would go unnoticed: %v", err)
	}
	for name, r := range stack.Resources {
		if r.Outputs.CRDsKept == true {
			h.protected = append(h.protected, resource.URN(name))
		}
		if urn := resource.URN(name); urn.IsValid() && (urn.Type() == releaseType || strings.HasPrefix(string(urn.Type()), crdType)) {
			h.outputs[urn] = resource.NewPropertyValue(map[string]any{
				"name": r.Outputs.Name, "namespace": r.Outputs.Namespace, "version": r.Outputs.Version,
				"status": r.Outputs.Status, "metadata": r.Outputs.Metadata, "resourceNames": r.Outputs.ResourceNames,
			})
		}
	}
	return h
}

// child returns the outputs of the component's child with a role, or null. It allows for a component that has moved.
func (h *history) child(token, role string) resource.PropertyValue {
	if len(h.outputs) == 0 {
		return resource.NewNullProperty()
	}
	name := h.component.Name() + "-" + role
	exact := h.only(func(urn resource.URN, _ resource.PropertyValue) bool {
		return string(urn.QualifiedType()) == string(h.component.QualifiedType())+"$"+token && urn.Name() == name
	})
	if !exact.IsNull() {
		return exact
	}
	return h.only(func(urn resource.URN, _ resource.PropertyValue) bool {
		return strings.HasSuffix(string(urn.QualifiedType()), string(h.component.Type())+"$"+token) &&
			(urn.Name() == name || h.aliased && strings.HasSuffix(urn.Name(), "-"+role))
	})
}

func (h *history) has(token, role string) bool { return !h.child(token, role).IsNull() }

// release returns the outputs of the component's release, or null.
func (h *history) release(chart string) resource.PropertyValue {
	if own := h.child(releaseType, "helm"); !own.IsNull() || !h.aliased {
		return own
	}
	return h.only(func(urn resource.URN, outputs resource.PropertyValue) bool {
		return strings.HasSuffix(urn.Name(), "-helm") && text(outputs, "status", "chart") == chart
	})
}

// keptCRDs reports whether the component's release was installed by an SDK, and so leaves its CRDs when it goes.
func (h *history) keptCRDs() bool {
	return slices.ContainsFunc(h.protected, func(urn resource.URN) bool {
		return urn.Type() == h.component.Type() && (h.aliased || urn.Name() == h.component.Name())
	})
}

// only returns the outputs of the one resource that matches, or null.
func (h *history) only(match func(resource.URN, resource.PropertyValue) bool) (found resource.PropertyValue) {
	for urn, outputs := range h.outputs {
		if match(urn, outputs) {
			if !found.IsNull() {
				return resource.NewNullProperty()
			}
			found = outputs
		}
	}
	return found
}

// crds yields the CRDs that the stack would delete if they left the program, each with its resource.
func (h *history) crds(yield func(name string, urn resource.URN) bool) {
	for urn, outputs := range h.outputs {
		if urn.Type() == crdType && !yield(text(outputs, "metadata", "name"), urn) {
			return
		}
	}
}
