package install

import (
	"reflect"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/templates/go/decide"
)

// createAhead serves a first install with post-install hooks. If another operator is not ready for an object of the
// chart, Helm's install fails, and its retry is an upgrade, which skips those hooks. So one object of each such kind
// is created first, behind the gate and with Helm's marks, and the install takes it over.
func (s *chartSurvey) createAhead(before []pulumi.Resource) error {
	objects := s.firstOfEachForeignKind()
	if len(objects) == 0 {
		return nil
	}
	if s.isOn("createNamespace") {
		namespace, err := s.patch("namespace", objectRef{APIVersion: "v1", Kind: "Namespace", Name: s.id.Namespace}, "crd2sdk", object())
		if err != nil {
			return err
		}
		before = append(slices.Clip(before), namespace)
	}
	labels, annotations := s.id.Marks()
	marks := nest(resource.NewPropertyValue(map[string]any{"labels": labels, "annotations": annotations}), "metadata")
	return forEach(objects, func(_ int, fields decide.Tree) error {
		o := objectRef{fields.Text("apiVersion"), fields.Text("kind"), fields.Text("metadata", "namespace"), fields.Text("metadata", "name")}
		if found, err := s.exists(o); found || err != nil {
			return err
		}
		c, err := s.patch("ahead-"+fields.GroupKind(), o, "crd2sdk", layered(resource.NewPropertyValue(fields.Root), marks), pulumi.DependsOn(before))
		if err != nil {
			return err
		}
		return s.await(c)
	})
}

func (s *chartSurvey) firstOfEachForeignKind() (objects []decide.Tree) {
	isSkippedByUpgrades := func(o decide.Tree) bool {
		return strings.Contains(o.HookEvents(), "post-install") && !strings.Contains(o.HookEvents(), "post-upgrade")
	}
	if s.ctx.DryRun() || s.steady || s.decision.Current != nil || s.isOn("disableWebhooks") || !slices.ContainsFunc(s.objects, isSkippedByUpgrades) {
		return nil
	}
	// An object that a secret value has shaped would reach the state in plain text.
	public := s.objects
	if s.inputs["values"].IsSecret() {
		return nil
	} else if s.values.ContainsSecrets() {
		masked := s.rendering()
		masked.Values = s.values.MapRepl(nil, func(v resource.PropertyValue) (any, bool) { return "masked", v.IsSecret() })
		public, _ = s.render(masked)
	}
	for _, o := range s.objects {
		sameKind := func(other decide.Tree) bool { return other.GroupKind() == o.GroupKind() }
		same := func(other decide.Tree) bool { return reflect.DeepEqual(other, o) }
		if slices.Contains(s.plan.Foreign, o.GroupKind()) && o.HookEvents() == "" && !slices.ContainsFunc(objects, sameKind) && slices.ContainsFunc(public, same) {
			objects = append(objects, o)
		}
	}
	return objects
}
