package install

import (
	"errors"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/templates/go/decide"
)

const deleteRole = "delete-"

// arrangeDeletion makes doomed CRDs resources of the stack, which a destroy deletes before the given children.
// It handles only those for which now is true, and none twice.
func (in *installation) arrangeDeletion(doomed []string, now func(crd string) bool, before []pulumi.Resource) (children []pulumi.Resource, err error) {
	// One that is no longer doomed must stay in the program, because leaving it is what deletes it.
	earlier := in.history.deletes()
	names := slices.Concat(doomed, earlier)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if !now(name) || slices.Contains(in.next.Deletes, name) {
			continue
		}
		found := false
		if in.hasCluster() {
			if found, err = in.exists(crdObject(name)); errors.Is(err, errUndecided) {
				found = slices.Contains(earlier, name)
			} else if err != nil {
				return nil, err
			}
		}
		// The inputs stay those that the import read, so this resource never writes.
		options := []pulumi.ResourceOption{pulumi.DependsOn(before), pulumi.IgnoreChanges([]string{"metadata", "spec"})}
		switch {
		case !found:
			continue
		case slices.Contains(doomed, name):
			options = append(options, pulumi.Import(pulumi.ID(name)))
		default:
			options = append(options, pulumi.RetainOnDelete(true))
		}
		c, err := in.register(crdType, deleteRole+name, pulumi.Map{"apiVersion": pulumi.String(crdVersion), "kind": pulumi.String(crdKind)}, options...)
		if err != nil {
			return nil, err
		}
		children, in.next.Deletes = append(children, c), append(in.next.Deletes, name)
	}
	return children, nil
}

// crdsAmong picks the CRDs from a release's resourceNames.
func crdsAmong(resourceNames resource.PropertyValue) []string {
	return texts(resourceNames, crdKind+".apiextensions.k8s.io/"+crdVersion)
}

// holdsObjectsOf reports whether the release has objects of a CRD's kind. Helm cannot uninstall it once that kind is gone.
func (s *chartSurvey) holdsObjectsOf(crd string) bool {
	_, group, _ := strings.Cut(crd, ".")
	kind := s.plan.Kinds[crd].Kind
	for _, c := range slices.Concat(s.intent.Applied, s.intent.Rendered) {
		if c.Name() == crd && c.DefinedKind() != "" {
			kind = c.DefinedKind()
		}
	}
	if s.objects == nil && s.saved == nil {
		return slices.Contains(s.plan.Holds, kind+"."+group)
	} else if s.objects == nil {
		names, _ := lookup(s.saved.outputs, "resourceNames")
		return names.IsObject() && slices.ContainsFunc(names.ObjectValue().StableKeys(), func(key resource.PropertyKey) bool {
			return strings.HasPrefix(string(key), kind+"."+group+"/")
		})
	}
	return slices.ContainsFunc(s.objects, func(object decide.Tree) bool { return object.GroupKind() == kind+"."+group })
}
