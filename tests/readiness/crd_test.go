package readiness

import (
	"net/http"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	orchardv1 "github.com/crd2sdk/crd2sdk/out/orchard/go/orchard/v1"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// squatter takes the Tree's singular name, so the Tree's CRD exists but cannot be established.
const squatter = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: shrubs.orchard.example.com}
spec:
  group: orchard.example.com
  scope: Namespaced
  names: {kind: Shrub, plural: shrubs, shortNames: [tree]}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
`

// The CRD comes only once the control has used up the provider's own retries, which takes a minute.
func TestCRDIsLate(t *testing.T) {
	t.Parallel()
	scenarios := map[string]struct{ begin, end func(*site) }{
		"registered by the operator": {
			begin: func(*site) {},
			end:   func(s *site) { s.cluster.Apply(s, rig.OrchardCRDs(s)) },
		},
		"not established": {
			begin: func(s *site) {
				s.cluster.Apply(s, squatter)
				s.ownsCRDs = true
			},
			end: func(s *site) { s.cluster.Send(s, http.MethodDelete, rig.CRDs+"shrubs.orchard.example.com", "") },
		},
	}
	for name, scenario := range scenarios {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, rig.New(t))
			s.webhook.Set(rig.Up)
			scenario.begin(s)
			body := func(p program) {
				installAndTree(p)
				must(orchardv1.NewTree(p.ctx, "no-namespace", &orchardv1.TreeArgs{Spec: &orchardv1.TreeSpecArgs{Species: pulumi.String("Pear")}}))
			}
			s.meanwhile(s.stack.Deploy, body, func() {
				other := newSite(t, s.cluster)
				other.wantFailure(other.stack.Up(other.program(control)), "no matches for kind")
				s.hear(forCRD)
				scenario.end(s)
			}).Must(t)
			s.wantTrees(1)
			s.wantNoChanges(body)
		})
	}
}
