package readiness

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/auto"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	orchardv1 "github.com/crd2sdk/crd2sdk/out/orchard/go/orchard/v1"
	"github.com/crd2sdk/crd2sdk/out/orchard/go/readiness"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

func TestWrongRequestsAreNotRepeated(t *testing.T) {
	t.Parallel()
	const denial = `soil service: failed calling webhook "soil": dial tcp: connection refused`
	s := sharedSite(t)
	s.installByHand()
	s.webhook.Set(rig.Up)
	s.webhook.Deny(denial)
	s.stack.ContinueOnError = true
	result := s.stack.Up(s.program(func(p program) {
		p.tree("denied")
		p.treeOfHeight("invalid", -1)
		p.tree("forbidden", p.provider("guest", p.cluster.GuestKubeconfig))
		homeless := p.metadata("homeless")
		homeless.Namespace = pulumi.String("nowhere")
		must(orchardv1.NewTree(p.ctx, "homeless", &orchardv1.TreeArgs{Metadata: homeless, Spec: &orchardv1.TreeSpecArgs{Species: pulumi.String("Pear")}}))
	}))
	s.wantFailure(result,
		`admission webhook "validate.orchard.example.com" denied the request: `+denial,
		"spec.height in body should be greater than or equal to 0",
		`User "guest" cannot patch resource "trees"`,
		`namespaces "nowhere" not found`)
	if strings.Contains(result.Output, engineRetry) || s.webhook.Requests() != 1 {
		t.Errorf("a request was repeated; the webhook had %d:\n%s", s.webhook.Requests(), result.Output)
	}
}

func TestDeadlineExplainsItself(t *testing.T) {
	t.Parallel()
	s := sharedSite(t)
	s.installByHand()
	s.stack.ContinueOnError = true
	check(s.stack.Auto.SetConfig(t.Context(), "crd2sdk:deadline", auto.ConfigValue{Value: "25s"}))
	s.wantFailure(s.stack.Up(s.program(func(p program) {
		p.tree("by-stack")
		p.tree("by-resource", readiness.Deadline(20*time.Second))
	})),
		`Tree "by-stack" `+forWebhook, "of 25s)", `Tree "by-stack" gave up waiting for the admission webhook after `,
		"of 20s)", `Tree "by-resource" gave up waiting`,
		"Last cause: ", "connection refused", "Check that the operator's webhook pods are ready", "readiness.Deadline")
}

func TestPreviewDoesNotHang(t *testing.T) {
	t.Parallel()
	s := sharedSite(t)
	s.installByHand()
	s.wantFailure(s.stack.Preview(s.program(func(p program) { p.tree("oak") })), "gave up waiting for the admission webhook", "A preview waits only briefly")
}

func TestFailedDeleteShowsItsCause(t *testing.T) {
	t.Parallel()
	s := sharedSite(t)
	s.deployLate(installAndTree)
	s.webhook.Deny("this oak is protected")
	s.wantFailure(s.stack.Up(s.program(func(p program) { p.install() })), "denied the request: this oak is protected")
	s.wantFailure(s.stack.Destroy(), "denied the request: this oak is protected")
	s.webhook.Set(rig.Down)
	s.wantFailure(s.stack.Destroy(), "failed calling webhook", "connection refused")
	s.wantTrees(1)
}

func TestInterruptEndsAWait(t *testing.T) {
	t.Parallel()
	s := sharedSite(t)
	interrupted, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	s.stack.Context = interrupted
	result := s.meanwhile(s.stack.Up, func(p program) {
		installAndTree(p)
		p.tree("elm")
	}, func() {
		s.hear(forWebhook)
		interrupt()
	})
	// The Automation API kills a CLI that does not stop by itself, which would leave the stack locked.
	s.wantFailure(result, "canceled")
	s.stack.Context = t.Context()
	s.deployLate(installAndTree)
}

// The provider's own retries for a missing kind do not notice Ctrl-C, so the gate must.
func TestInterruptEndsAWaitForACRD(t *testing.T) {
	t.Parallel()
	s := sharedSite(t)
	interrupted, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	s.stack.Context = interrupted
	s.wantFailure(s.meanwhile(s.stack.Up, func(p program) { p.untypedTree("future", "v9", readiness.Gate(p.ctx)) }, func() {
		s.hear(forCRD)
		s.hear("Verify that any required CRDs have been created")
		interrupt()
	}), "update failed")
}

func TestOneWorker(t *testing.T) {
	t.Parallel()
	s := sharedSite(t)
	s.stack.Parallel = 1
	s.meanwhile(s.stack.Deploy, func(p program) {
		p.tree("elm")
		p.tree("oak")
		p.install()
	}, func() {
		s.hear("With --parallel 1")
		s.webhook.Set(rig.Up)
	}).Must(t)
	s.wantTrees(2)
}
