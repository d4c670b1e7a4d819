package scenarios

import (
	"cmp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/auto"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// site is where a scenario plays: a namespace with a stack and a webhook of its own.
type site struct {
	*testing.T
	front     front
	cluster   *rig.Cluster
	namespace string
	stack     *rig.Stack
	webhook   *rig.Webhook
	// webhookValues configure the sample operator, and ownsCRDs makes it bring its CRDs.
	webhookValues object
	ownsCRDs      bool
	// deadline is that of the whole stack, if it has one, and workspace is a Terraform front's.
	deadline  string
	workspace *workspace

	// running closes when the operation of meanwhile ends, and heard is how much output has been awaited.
	running chan struct{}
	heard   int
}

var sampleCRDs sync.Map

// sharedSite is on the front's cluster that has the sample operator's CRDs.
func sharedSite(t *testing.T, f front) *site {
	c := rig.SharedAs(t, f.name)
	once, _ := sampleCRDs.LoadOrStore(f.name, new(sync.Once))
	once.(*sync.Once).Do(func() { c.Apply(t, rig.OrchardCRDs(t)) })
	return newSite(t, f, c)
}

func newSite(t *testing.T, f front, c *rig.Cluster) *site {
	s := &site{T: t, front: f, cluster: c, namespace: c.Namespace(t), webhook: rig.NewWebhook(t), stack: c.Stack(t)}
	s.webhookValues = object{"url": s.webhook.URL, "caBundle": s.webhook.CABundle, "onlyNamespace": s.namespace}
	return s
}

// neighbour is another site on the same cluster.
func (s *site) neighbour() *site { return newSite(s.T, s.front, s.cluster) }

// subtest plays a variant of a scenario at a neighbour.
func (s *site) subtest(name string, play func(*site)) {
	s.Run(name, func(t *testing.T) {
		t.Parallel()
		play(newSite(t, s.front, s.cluster))
	})
}

type operation string

const (
	preview operation = "preview"
	up      operation = "up"
	// deploy previews and then updates, as `pulumi up` does.
	deploy operation = "deploy"
	// These two take no program.
	destroy operation = "destroy"
	refresh operation = "refresh"
)

func (s *site) run(op operation, p ...declaration) rig.Result {
	switch {
	case op == destroy && s.inPulumi():
		return s.stack.Destroy()
	case op == refresh && s.inPulumi():
		return s.stack.Refresh()
	}
	return s.front.run(s, op, p)
}

func (s *site) inPulumi() bool { return s.front.terraform == "" }

// either picks what a scenario expects of the site's engine.
func either[T any](s *site, ofPulumi, ofTerraform T) T {
	if s.inPulumi() {
		return ofPulumi
	}
	return ofTerraform
}

// kill ends the running operation at once, as the loss of a machine does.
func (s *site) kill() {
	if s.inPulumi() {
		s.stack.Kill()
	} else {
		s.workspace.kill()
	}
}

func (s *site) setDeadline(deadline string) {
	if s.deadline = deadline; s.inPulumi() {
		check(s.stack.Auto.SetConfig(s.Context(), "crd2sdk:deadline", auto.ConfigValue{Value: deadline}))
	}
}

// meanwhile runs an operation while the scenario plays the operator.
func (s *site) meanwhile(op operation, p program, operator func()) rig.Result {
	return s.during(func() rig.Result { return s.run(op, p...) }, operator)
}

func (s *site) during(run func() rig.Result, operator func()) (result rig.Result) {
	s.running, s.heard = make(chan struct{}), len(s.stack.Output())
	go func() {
		defer close(s.running)
		result = run()
	}()
	operator()
	<-s.running
	return result
}

// What a waiting run says.
const (
	forWebhook    = "is waiting for the admission webhook"
	forCA         = "is waiting for the webhook's CA bundle"
	forConversion = "is waiting for the conversion webhook"
	forCRD        = "is waiting for the CustomResourceDefinition"
	engineRetry   = "due to on-error hook request"
)

// hear waits until the running operation says something that it has not been heard to say.
func (s *site) hear(text string) {
	s.Helper()
	text = cmp.Or(s.front.words[text], text)
	s.until("saying "+text, func() bool {
		at := strings.Index(s.stack.Output()[s.heard:], text)
		if at >= 0 {
			s.heard += at + len(text)
		}
		return at >= 0
	})
}

// until waits for something that the running operation brings about.
func (s *site) until(awaited string, happened func() bool) {
	s.Helper()
	for ended := false; !ended; {
		select {
		case <-s.running:
			ended = true
		case <-time.After(100 * time.Millisecond):
		}
		if happened() {
			return
		}
	}
	s.Fatalf("the run ended without %s:\n%s", awaited, s.stack.Output())
}
