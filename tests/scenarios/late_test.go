package scenarios

import (
	"fmt"
	"maps"
	"net/http"
	"strings"
	"time"

	"github.com/crd2sdk/crd2sdk/templates/go/notready"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// outage is a way for a webhook to be unready.
type outage struct {
	name string
	mode rig.Mode
	// without is a value to leave out. With no url, the chart gives the webhook a Service.
	without string
	// cause is how the API server words it, and relapses are modes to pass through on the way up.
	cause    string
	relapses []rig.Mode
}

var outages = []outage{
	{name: "listens late", mode: rig.Down, cause: "connection refused"},
	{name: "gets its CA late", mode: rig.Up, without: "caBundle", cause: "x509"},
	{name: "answers 503", mode: rig.Unavailable, cause: "currently unable to handle the request"},
	{name: "hangs", mode: rig.Hanging, cause: "Post "},
	{name: "flaps", mode: rig.Down, cause: "connection refused", relapses: []rig.Mode{rig.Unavailable, rig.Down, rig.Unavailable}},
	{name: "has no endpoints", mode: rig.Up, without: "url", cause: "no endpoints available"},
}

func (o outage) begin(s *site, timeoutSeconds int) {
	s.webhook.Set(o.mode)
	s.webhookValues["timeoutSeconds"] = timeoutSeconds
	delete(s.webhookValues, o.without)
}

// end repairs the webhook once the run waits for it. The client configuration is at a pointer in the object at path.
func (o outage) end(s *site, waiting, path, pointer, route string) {
	if o.without == "caBundle" {
		waiting = forCA
	}
	s.hear(waiting)
	s.hear(o.cause)
	for _, mode := range o.relapses {
		s.webhook.Set(mode)
		s.hear(engineRetry)
	}
	// An endpoint cannot be a loopback address, so a Service comes up as a URL.
	s.cluster.Send(s, http.MethodPatch, path, fmt.Sprintf(`[{"op": "replace", "path": %q, "value": {"url": %q, "caBundle": %q}}]`,
		pointer, s.webhook.URL+route, s.webhook.CABundle))
	s.webhook.Set(rig.Up)
}

// admissionOutages has each outage, and beside it the control, which it must fail.
func admissionOutages() (scenarios []scenario) {
	for _, o := range outages {
		scenarios = append(scenarios, scenario{name: "webhook " + o.name, play: func(s *site) {
			o.begin(s, 3)
			s.meanwhile(deploy, s.operatorAndOak(), func() {
				o.end(s, forWebhook, rig.Webhooks+s.namespace, "/webhooks/0/clientConfig", "/validate")
			}).Must(s)
			s.wantTrees(1)
		}})
		if o.relapses == nil {
			scenarios = append(scenarios, scenario{name: "webhook " + o.name + " and fails the control", play: func(s *site) {
				o.begin(s, 3)
				s.wantFailure(s.run(up, s.control()...), "failed calling webhook", o.cause)
			}})
		}
	}
	return scenarios
}

// A conversion webhook belongs to the CRD, so the outages take turns.
func conversionWebhookIsLate(s *site) {
	const crd, pointer = rig.CRDs + "trees.orchard.example.com", "/spec/conversion/webhook/clientConfig"
	s.ownsCRDs, s.webhookValues["enabled"], s.webhookValues["conversion"] = true, false, true
	other, healthy := s.neighbour(), s.webhookValues

	for i, o := range outages {
		// Each round upgrades the operator, and plants a tree of the old version.
		s.webhookValues = maps.Clone(healthy)
		o.begin(s, i+1)
		name := fmt.Sprint("old-", i)
		old := from("orchard", "orchard/v1beta1/Tree", name, object{"metadata": s.metadata(name), "spec": object{"species": "Pear"}})
		s.meanwhile(up, program{s.operator(), old.retained()}, func() {
			if o.mode != rig.Hanging && o.relapses == nil {
				s.hear(fmt.Sprintf("Tree %q", name))
				s.wantFailure(other.run(up, other.untypedTree("control", "v1beta1")), "conversion webhook", o.cause)
			}
			o.end(s, forConversion, crd, pointer, "/convert")
		}).Must(s)
		s.live(s.treePath(name))
	}
}

func webhookRestarts(s *site) {
	s.deployLate(s.operator(), s.tree("oak"), s.tree("elm"))

	taller := program{s.operator(), s.treeOfHeight("oak", 200), s.treeOfHeight("elm", 200)}
	for _, op := range either(s, []operation{preview, up}, []operation{up}) {
		s.webhook.Set(rig.Down)
		s.meanwhile(op, taller, s.startWebhookLate).Must(s)
	}
	s.wantHeight("oak", 200)
	s.wantHeight("elm", 200)

	s.webhook.Set(rig.Down)
	s.meanwhile(deploy, program{s.operator()}, func() {
		s.hear("retrying delete")
		s.webhook.Set(rig.Up)
	}).Must(s)
	s.wantTrees(0)
}

func updateRepairsABrokenInstall(s *site) {
	sign := fromStock("core/v1:ConfigMap", "sign", object{"metadata": s.metadata("sign"), "data": object{"tree": outputOf("oak", "metadata.name")}})
	s.deployLate(s.operator(), s.tree("oak"), sign)

	s.webhook.Set(rig.Down)
	repaired := rig.NewWebhook(s)
	repaired.Set(rig.Up)
	s.webhookValues["url"] = repaired.URL
	p := program{s.operator(), s.treeOfHeight("oak", 200), sign}
	if result := s.run(deploy, p...).Must(s); fmt.Sprint(result.Changes) != "map[update:2]" {
		s.Errorf("the preview planned %v, want updates of the release and the tree alone:\n%s", result.Changes, s.stack.Output())
	}
	s.wantHeight("oak", 200)
	s.wantNoChanges(p...)
}

func twoHundredWaitAsOne(s *site) {
	s.webhook.Set(rig.Unavailable)
	var requests int
	var waited time.Duration
	result := s.meanwhile(deploy, append(program{s.operator()}, s.trees(200)...), func() {
		s.until("a request", func() bool { return s.webhook.Requests() > 0 })
		start := time.Now()
		if s.inPulumi() {
			s.hear("(12/100)")
		} else {
			s.until("fifty requests", func() bool { return s.webhook.Requests() >= 50 })
		}
		requests, waited = s.webhook.Requests(), time.Since(start)
		s.webhook.Set(rig.Up)
	}).Must(s)
	s.wantTrees(200)
	if !s.inPulumi() {
		// Each of Terraform's ten workers asks at the gate's pace.
		if limit := 10 * (int(waited/notready.Pace().Interval) + 2); requests > limit {
			s.Errorf("%d requests in %v", requests, waited)
		}
		return
	}

	_, update, _ := strings.Cut(result.Output, "Updating (")
	progress, _, _ := strings.Cut(update, "Diagnostics:")
	if warnings, limit := strings.Count(progress, "warning: "), int(waited.Seconds())+5; requests > limit || warnings > limit || warnings == 0 {
		s.Errorf("%d requests and %d warnings in %v", requests, warnings, waited)
	}
}

func crdIsRegisteredLate(s *site) {
	s.deployWithLateCRD(func() { s.cluster.Apply(s, rig.OrchardCRDs(s)) })
}

// Another CRD takes the Tree's singular name, so the Tree's CRD exists but cannot be established.
func crdIsEstablishedLate(s *site) {
	s.cluster.Apply(s, `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: shrubs.orchard.example.com}
spec:
  group: orchard.example.com
  scope: Namespaced
  names: {kind: Shrub, plural: shrubs, shortNames: [tree]}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
`)
	s.ownsCRDs = true
	s.deployWithLateCRD(func() { s.cluster.Send(s, http.MethodDelete, rig.CRDs+"shrubs.orchard.example.com", "") })
}

// deployWithLateCRD lets the CRD arrive only once the control has used up the provider's own retries, which takes a minute.
func (s *site) deployWithLateCRD(arrive func()) {
	s.webhook.Set(rig.Up)
	p := append(s.operatorAndOak(), from("orchard", "orchard/v1/Tree", "no-namespace", object{"spec": object{"species": "Pear"}}))
	s.meanwhile(deploy, p, func() {
		other := s.neighbour()
		other.wantFailure(other.run(up, other.control()...), "no matches for kind")
		s.hear(forCRD)
		arrive()
	}).Must(s)
	s.wantTrees(1)
	s.wantNoChanges(p...)
}
