package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"

	"github.com/crd2sdk/crd2sdk/templates/go/wire"
)

const (
	crdVersion   = "apiextensions.k8s.io/v1"
	crdKind      = "CustomResourceDefinition"
	crdType      = "kubernetes:" + crdVersion + ":" + crdKind
	crdPatchType = crdType + "Patch"

	// existsSince is the first Pulumi CLI that can ask whether an object exists.
	existsSince = "3.269.0"
)

// errUndecided ends the survey of a preview that cannot see the cluster, or does not know an input that matters.
var errUndecided = errors.New("only the update can decide")

// objectRef names an object of the cluster.
type objectRef struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
}

func crdObject(name string) objectRef {
	return objectRef{APIVersion: crdVersion, Kind: crdKind, Name: name}
}

func (o objectRef) id() string { return path.Join(o.Namespace, o.Name) }

func (o objectRef) patchToken() string { return tokenOf(o.APIVersion, o.Kind) + "Patch" }

// inputs name the object to the provider. Given none, it would derive a read's inputs from the whole live object, and
// the state would hold that object twice.
func (o objectRef) inputs() pulumi.Map {
	metadata := pulumi.Map{"name": pulumi.String(o.Name)}
	if o.Namespace != "" {
		metadata["namespace"] = pulumi.String(o.Namespace)
	}
	return pulumi.Map{"apiVersion": pulumi.String(o.APIVersion), "kind": pulumi.String(o.Kind), "metadata": metadata}
}

func (in *installation) exists(o objectRef) (bool, error) {
	return in.ask(o.Kind, tokenOf(o.APIVersion, o.Kind), o.id(), o.inputs())
}

var (
	unimplemented = regexp.MustCompile(`(?i)code = Unimplemented|unknown method`)
	denied        = regexp.MustCompile(`(?i)forbidden|unauthorized`)
)

// ask reports whether something exists. Unlike a read, it leaves nothing in the state, and its failure does not end the run.
func (in *installation) ask(kind, token, id string, inputs pulumi.Input) (bool, error) {
	answer, err := internals.UnsafeAwaitOutput(in.ctx.Context(), in.ctx.ExistsResource(token, pulumi.String(id), inputs, "", in.childOptions()...))
	switch {
	case err == nil && answer.Known:
		return answer.Value == true, nil
	case err != nil && unimplemented.MatchString(err.Error()):
		return false, fmt.Errorf("looking at the cluster before writing to it needs Pulumi CLI %s or later", existsSince)
	case in.ctx.DryRun() && (err == nil || !denied.MatchString(err.Error())):
		return false, errUndecided
	case err == nil:
		err = errors.New("the provider does not know its cluster")
	}
	return false, fmt.Errorf("cannot look up the %s %s, and so cannot tell what this run would do to it: %w", kind, id, err)
}

// The provider spells these keys with underscores in what it returns.
var extensionKeys = func() *strings.Replacer {
	var pairs []string
	for _, name := range []string{"embedded-resource", "int-or-string", "list-map-keys", "list-type", "map-type", "preserve-unknown-fields", "validations"} {
		key := `"x-kubernetes-` + name + `":`
		pairs = append(pairs, strings.ReplaceAll(key, "-", "_"), key)
	}
	return strings.NewReplacer(pairs...)
}()

// read returns an object that exists, as JSON. Pulumi keeps it in the state until a run no longer reads it.
// It goes by the kind's Patch type, so that it can take the place of a patch, and is never taken for an owner.
func (in *installation) read(role string, o objectRef) ([]byte, error) {
	var live struct {
		pulumi.CustomResourceState
		Metadata wire.Untyped `pulumi:"metadata"`
		Spec     wire.Untyped `pulumi:"spec"`
		Data     wire.Untyped `pulumi:"data"`
		Subsets  wire.Untyped `pulumi:"subsets"`
	}
	inputs := o.inputs()
	// Without this the provider makes a name up each time, and every read counts as one that found a change.
	inputs["__fieldManager"] = pulumi.String("crd2sdk-read")
	if err := in.ctx.ReadResource(o.patchToken(), in.name+"-"+role, pulumi.ID(o.id()), inputs, &live, in.childOptions(in.secrecyOf(o))...); err != nil {
		return nil, err
	}
	fields := map[string]any{"apiVersion": o.APIVersion, "kind": o.Kind}
	for key, output := range map[string]pulumi.Output{"metadata": live.Metadata, "spec": live.Spec, "data": live.Data, "subsets": live.Subsets} {
		result, err := internals.UnsafeAwaitOutput(in.ctx.Context(), output)
		if err != nil {
			return nil, err
		}
		fields[key] = result.Value
	}
	if fields["metadata"] == nil {
		return nil, fmt.Errorf("the provider returned nothing for the %s %s: %w", o.Kind, o.id(), errUndecided)
	}
	data, err := json.Marshal(fields)
	return []byte(extensionKeys.Replace(string(data))), err
}

// forEach works on all items at once, and returns the error of the first that fails.
func forEach[T any](items []T, work func(i int, item T) error) error {
	errs := make([]error, len(items))
	var all sync.WaitGroup
	for i, item := range items {
		all.Go(func() { errs[i] = work(i, item) })
	}
	all.Wait()
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}
