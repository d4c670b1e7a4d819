package install

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/crd2sdk/crd2sdk/templates/go/decide"
)

// forecast says which objects today's cluster would wrongly refuse in a preview, because the update changes it first.
type forecast struct {
	// outlines has today's outline of each kind whose CRD changes, by "<kind>.<group>".
	outlines map[string]decide.Outline
	// everything says that a webhook is about to be installed or repaired.
	everything bool
}

func newForecast(decision *decide.Decision, intent decide.Intent) forecast {
	f := forecast{outlines: map[string]decide.Outline{}}
	for _, c := range slices.Concat(intent.Applied, intent.Rendered) {
		if outline, changing := decision.Changing[c.Name()]; changing {
			_, group, _ := strings.Cut(c.Name(), ".")
			f.outlines[c.DefinedKind()+"."+group] = outline
		}
	}
	return f
}

func (f forecast) misjudges(object resource.PropertyValue) bool {
	outline, changing := f.outlines[treeOf(object).GroupKind()]
	_, version, _ := strings.Cut(text(object, "apiVersion"), "/")
	return f.everything || changing && !outline.Stores(version, plain(object, nil))
}

// repairsWebhook reports whether a release that changes may bring a webhook to life: it configures its webhooks
// otherwise than before, or one of them has no pod that is ready.
func (s *chartSurvey) repairsWebhook() bool {
	if s.decision.Current == nil || s.objects == nil || s.decision.Current.ID != s.id {
		return true
	}
	before := webhooksIn(s.live[s.id].Objects)
	if !slices.EqualFunc(before, webhooksIn(s.objects), resource.PropertyValue.DeepEquals) {
		return true
	}
	var services []objectRef
	for _, webhook := range before {
		service, _ := lookup(webhook, "clientConfig", "service")
		if o := (objectRef{"v1", "Endpoints", text(service, "namespace"), text(service, "name")}); o.Name != "" && !slices.Contains(services, o) {
			services = append(services, o)
		}
	}
	return slices.ContainsFunc(services, func(o objectRef) bool {
		var endpoints struct {
			Subsets []struct{ Addresses []struct{} }
		}
		// Only a preview gets here, so this read never reaches the state. What cannot be read counts as down.
		data, _ := s.readLive("endpoints-"+o.Namespace+"-"+o.Name, o)
		_ = json.Unmarshal(data, &endpoints)
		return !slices.ContainsFunc(endpoints.Subsets, func(subset struct{ Addresses []struct{} }) bool { return len(subset.Addresses) > 0 })
	})
}

// webhooksIn returns the admission and conversion webhooks that objects configure.
func webhooksIn(objects []decide.Tree) (webhooks []resource.PropertyValue) {
	for _, tree := range objects {
		object := resource.NewPropertyValue(tree.Root)
		admission, _ := lookup(object, "webhooks")
		if conversion, _ := lookup(object, "spec", "conversion", "webhook"); conversion.IsObject() {
			webhooks = append(webhooks, withoutEmpty(conversion, true))
		} else if admission.IsArray() && tree.HookEvents() == "" {
			webhooks = append(webhooks, withoutEmpty(admission, true).ArrayValue()...)
		}
	}
	return webhooks
}
