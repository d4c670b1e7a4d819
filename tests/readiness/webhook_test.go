package readiness

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	orchardv1beta1 "github.com/crd2sdk/crd2sdk/out/orchard/go/orchard/v1beta1"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// outage is a way for a webhook to be unready.
type outage struct {
	name          string
	mode          rig.Mode
	noCA, service bool
	// cause is how the API server words it, and relapses are modes to pass through on the way up.
	cause    string
	relapses []rig.Mode
}

var outages = []outage{
	{name: "listens late", mode: rig.Down, cause: "connection refused"},
	{name: "CA comes late", mode: rig.Up, noCA: true, cause: "x509"},
	{name: "answers 503", mode: rig.Unavailable, cause: "currently unable to handle the request"},
	{name: "hangs", mode: rig.Hanging, cause: "Post "},
	{name: "flaps", mode: rig.Down, cause: "connection refused", relapses: []rig.Mode{rig.Unavailable, rig.Down, rig.Unavailable}},
	{name: "no endpoints", mode: rig.Up, service: true, cause: "no endpoints available"},
}

func (o outage) begin(s *site) {
	s.webhook.Set(o.mode)
	if o.noCA {
		s.values.CaBundle = nil
	}
	if o.service {
		s.values.Url = nil
	}
}

// end repairs the webhook once the run waits for it. The client configuration is at a pointer in the object at path.
func (o outage) end(s *site, waiting, path, pointer, route string) {
	if o.noCA {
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

func TestAdmissionWebhookIsLate(t *testing.T) {
	t.Parallel()
	for _, o := range outages {
		begin := func(t *testing.T) *site {
			t.Parallel()
			s := sharedSite(t)
			s.values.TimeoutSeconds = pulumi.Int(3)
			o.begin(s)
			return s
		}
		t.Run(o.name, func(t *testing.T) {
			s := begin(t)
			s.meanwhile(s.stack.Deploy, installAndTree, func() {
				o.end(s, forWebhook, rig.Webhooks+s.namespace, "/webhooks/0/clientConfig", "/validate")
			}).Must(t)
			s.wantTrees(1)
		})
		if o.relapses == nil {
			t.Run(o.name+" fails the control", func(t *testing.T) {
				s := begin(t)
				s.wantFailure(s.stack.Up(s.program(control)), "failed calling webhook", o.cause)
			})
		}
	}
}

// A conversion webhook belongs to the CRD, so these take turns on a cluster of their own.
func TestConversionWebhookIsLate(t *testing.T) {
	t.Parallel()
	const crd, pointer = rig.CRDs + "trees.orchard.example.com", "/spec/conversion/webhook/clientConfig"
	s := newSite(t, rig.New(t))
	s.ownsCRDs, s.values.Enabled, s.values.Conversion = true, pulumi.Bool(false), pulumi.Bool(true)
	controlStack, healthy := s.cluster.Stack(t), s.values

	for i, o := range outages {
		// Each round installs the operator anew, which the preview sees, and plants a tree of the old version.
		s.values = healthy
		s.values.TimeoutSeconds = pulumi.Int(i + 1)
		o.begin(s)
		name := fmt.Sprint("old-", i)
		s.meanwhile(s.stack.Deploy, func(p program) {
			p.install()
			must(orchardv1beta1.NewTree(p.ctx, name, &orchardv1beta1.TreeArgs{
				Metadata: p.metadata(name), Spec: &orchardv1beta1.TreeSpecArgs{Species: pulumi.String("Pear")},
			}, pulumi.RetainOnDelete(true)))
		}, func() {
			if o.mode != rig.Hanging && o.relapses == nil {
				s.hear(fmt.Sprintf("Tree %q", name))
				s.wantFailure(controlStack.Up(s.program(func(p program) { p.untypedTree("control", "v1beta1") })), "conversion webhook", o.cause)
			}
			o.end(s, forConversion, crd, pointer, "/convert")
		}).Must(t)
		if !s.cluster.Get(t, s.treePath(name), nil) {
			t.Errorf("%s: the tree is missing", o.name)
		}
	}
}

func TestUpdateAndDeleteWhileTheWebhookRestarts(t *testing.T) {
	t.Parallel()
	s := sharedSite(t)
	s.deployLate(func(p program) {
		installAndTree(p)
		p.tree("elm")
	})

	taller := func(p program) {
		p.install()
		p.treeOfHeight("oak", 200)
		p.treeOfHeight("elm", 200)
	}
	for _, operation := range []func(pulumi.RunFunc) rig.Result{s.stack.Preview, s.stack.Up} {
		s.webhook.Set(rig.Down)
		s.meanwhile(operation, taller, s.startWebhookLate).Must(t)
	}
	s.wantHeight("oak", 200)
	s.wantHeight("elm", 200)

	s.webhook.Set(rig.Down)
	s.meanwhile(s.stack.Deploy, func(p program) { p.install() }, func() {
		s.hear("retrying delete")
		s.webhook.Set(rig.Up)
	}).Must(t)
	s.wantTrees(0)
}

func (s *site) wantHeight(name string, want int) {
	s.Helper()
	var tree struct{ Spec struct{ Height int } }
	if s.cluster.Get(s, s.treePath(name), &tree); tree.Spec.Height != want {
		s.Errorf("%s has the height %d, want %d", name, tree.Spec.Height, want)
	}
}

func TestUpdateRepairsABrokenInstall(t *testing.T) {
	t.Parallel()
	s, height := sharedSite(t), 100
	body := func(p program) {
		p.install()
		oak := p.treeOfHeight("oak", height)
		p.builtin("core/v1:ConfigMap", "sign", pulumi.Map{"metadata": p.metadata("sign"), "data": pulumi.Map{"tree": oak.Metadata.Name()}})
	}
	s.deployLate(body)

	s.webhook.Set(rig.Down)
	repaired := rig.NewWebhook(t)
	repaired.Set(rig.Up)
	s.values.Url, height = pulumi.String(repaired.URL), 200
	if result := s.stack.Deploy(s.program(body)).Must(t); fmt.Sprint(result.Changes) != "map[update:2]" {
		t.Errorf("the preview planned %v, want updates of the release and the tree alone:\n%s", result.Changes, s.stack.Output())
	}
	s.wantHeight("oak", 200)
	s.wantNoChanges(body)
}

func TestTwoHundredWaitAsOne(t *testing.T) {
	t.Parallel()
	s := sharedSite(t)
	s.webhook.Set(rig.Unavailable)
	var requests int
	var waited time.Duration
	result := s.meanwhile(s.stack.Deploy, func(p program) {
		p.install()
		for i := range 200 {
			p.tree(fmt.Sprint("tree-", i))
		}
	}, func() {
		rig.Eventually(t, "a request", func() bool { return s.webhook.Requests() > 0 })
		start := time.Now()
		s.hear("(12/100)")
		requests, waited = s.webhook.Requests(), time.Since(start)
		s.webhook.Set(rig.Up)
	}).Must(t)
	s.wantTrees(200)

	live, _, _ := strings.Cut(result.Output, "Diagnostics:")
	warnings := strings.Count(live, "warning: ")
	t.Logf("%d requests and %d warnings in %v", requests, warnings, waited)
	if limit := int(waited.Seconds()) + 5; requests > limit || warnings > limit {
		t.Errorf("%d requests and %d warnings in %v", requests, warnings, waited)
	}
}
