package scenarios

import (
	"context"
	"strings"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

func wrongRequestsAreNotRepeated(s *site) {
	const denial = `soil service: failed calling webhook "soil": dial tcp: connection refused`
	s.installByHand()
	s.webhook.Set(rig.Up)
	s.webhook.Deny(denial)
	s.stack.ContinueOnError = true
	homeless := s.tree("homeless")
	homeless.Args["metadata"] = object{"name": "homeless", "namespace": "nowhere"}
	p := program{s.tree("denied"), provider("guest", object{"kubeconfig": s.cluster.GuestKubeconfig}), s.tree("forbidden").on("guest"), homeless}
	result := s.run(up, append(p, s.treeOfHeight("invalid", -1))...)
	// In Terraform that one fails the plan, before any other is tried.
	if s.wantFailure(result, either(s, "spec.height in body", "spec.height:")+" should be greater than or equal to 0"); !s.inPulumi() {
		result = s.run(up, p...)
	}
	s.wantFailure(result,
		`admission webhook "validate.orchard.example.com" denied the request: `+denial,
		`User "guest" cannot patch resource "trees"`,
		`namespaces "nowhere" not found`)
	if strings.Contains(result.Output, either(s, engineRetry, "is waiting for")) || s.webhook.Requests() != 1 {
		s.Errorf("a request was repeated; the webhook had %d:\n%s", s.webhook.Requests(), result.Output)
	}
}

// Those that are still in the queue must not keep the program alive.
func denialEndsACrowdedRun(s *site) {
	s.installByHand()
	s.webhook.Set(rig.Up)
	s.webhook.Deny("no pears here")
	result := s.run(up, s.trees(20)...)
	if s.wantFailure(result, "no pears here"); strings.Contains(result.Output, "is waiting for") {
		s.Errorf("a denial was repeated:\n%s", result.Output)
	}
}

func deadlineExplainsItself(s *site) {
	s.installByHand()
	s.stack.ContinueOnError = true
	s.setDeadline("25s")
	s.wantFailure(s.run(up, s.tree("by-stack"), s.tree("by-resource").with(func(d *declaration) { d.Deadline = "20s" })),
		`Tree "by-stack" `+forWebhook, "of 25s)", `Tree "by-stack" gave up waiting for the admission webhook after `,
		"of 20s)", `Tree "by-resource" gave up waiting`,
		"Last cause: ", "connection refused", "Check that the operator's webhook pods are ready", "To wait longer")
}

func previewDoesNotHang(s *site) {
	s.installByHand()
	if !s.inPulumi() {
		// A plan asks no webhook.
		s.wantSaid(s.run(preview, s.tree("oak")).Must(s), "1 to add")
		return
	}
	s.wantFailure(s.run(preview, s.tree("oak")), "gave up waiting for the admission webhook", "A preview waits only briefly")
}

func failedDeleteShowsItsCause(s *site) {
	s.deployLate(s.operatorAndOak()...)
	s.webhook.Deny("this oak is protected")
	s.wantFailure(s.run(up, s.operator()), "denied the request: this oak is protected")
	s.wantFailure(s.run(destroy), "denied the request: this oak is protected")
	// Terraform's destroy waits for a webhook, where Pulumi's has no program to do so.
	s.setDeadline("2s")
	s.webhook.Set(rig.Down)
	s.wantFailure(s.run(destroy), "failed calling webhook", "connection refused")
	s.wantTrees(1)
}

// interrupted updates, and presses Ctrl-C once the run has said some things.
func (s *site) interrupted(p program, texts ...string) rig.Result {
	ctx, interrupt := context.WithCancel(s.Context())
	s.stack.Context = ctx
	defer func() { s.stack.Context = s.Context() }()
	return s.meanwhile(up, p, func() {
		defer interrupt()
		for _, text := range texts {
			s.hear(text)
		}
	})
}

func interruptEndsAWait(s *site) {
	result := s.interrupted(append(s.operatorAndOak(), s.tree("elm")), forWebhook)
	s.wantFailure(result, "^C received", "update failed")
	if strings.Contains(result.Output, "gave up waiting") {
		s.Fatalf("the wait ran to its deadline:\n%s", result.Output)
	}
	// The Automation API kills a CLI that does not stop by itself, which would leave the stack locked.
	s.deployLate(s.operatorAndOak()...)
}

// The provider's own retries for a missing kind do not notice Ctrl-C, so the gate must.
func interruptEndsAWaitForACRD(s *site) {
	p := program{s.untypedTree("future", "v9").gatedBy("orchard")}
	s.wantFailure(s.interrupted(p, forCRD, "Verify that any required CRDs have been created"), "update failed")
}

func oneWorker(s *site) {
	s.stack.Parallel = 1
	s.meanwhile(deploy, program{s.tree("elm"), s.tree("oak"), s.operator()}, func() {
		s.hear("With --parallel 1")
		s.webhook.Set(rig.Up)
	}).Must(s)
	s.wantTrees(2)
}
