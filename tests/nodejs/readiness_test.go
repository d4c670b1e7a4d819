package nodejs

import (
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig/certmanager"
)

const (
	waitsForWebhook = "is waiting for the admission webhook"
	waitsForCA      = "is waiting for the webhook's CA bundle"
)

func TestLateWebhookThenUpgradeThenDestroy(t *testing.T) {
	s := sharedSite(t)
	d := s.start("component", "preview", "up", "unchanged")
	d.await(`Tree "oak" ` + waitsForWebhook)
	s.webhook.Set(rig.Up)
	d.succeeds()
	s.wantEdges("oak", s.Namespace+"-helm")

	// The release is about to change, so today's webhook has no say in the preview.
	s.webhook.Deny("the old operator")
	s.start("upgraded", "preview").succeeds()
	s.webhook.Deny("")

	s.stack.Destroy().Must(t)
	s.wantObject(s.treePath("oak"), false)
	if admitted := s.webhook.Admitted(); !slices.ContainsFunc(admitted, func(a rig.Admission) bool { return a.Operation == "DELETE" }) {
		t.Errorf("the operator was gone before its tree: %v", admitted)
	}
}

func TestDenialFailsAtOnce(t *testing.T) {
	s := sharedSite(t)
	s.webhook.Set(rig.Up)
	s.webhook.Deny("no pears here")
	// Those that are still in the queue must not keep the program alive.
	d := s.start("crowd", "up")
	d.failsWith("no pears here")
	if strings.Contains(d.output(), "is waiting for") {
		t.Errorf("a denial was retried:\n%s", d.output())
	}
}

func TestDeadlineExplainsItself(t *testing.T) {
	s := sharedSite(t)
	s.cluster.Apply(t, s.manifests(s.webhook))
	s.start("impatient", "up").failsWith(`Tree "oak" gave up waiting for the admission webhook`)
}

func TestForeignResource(t *testing.T) {
	s := sharedSite(t)
	s.cluster.Apply(t, s.manifests(s.webhook))
	d := s.start("foreign", "up")
	d.await(waitsForWebhook)
	s.webhook.Set(rig.Up)
	d.succeeds()
	s.wantObject(s.treePath("oak"), true)
}

func TestConfigFileInstall(t *testing.T) {
	for _, scenario := range []string{"configFile", "olderConfigFile"} {
		t.Run(scenario, func(t *testing.T) {
			s := sharedSite(t)
			s.writeManifests(s.manifests(s.webhook))
			d := s.start(scenario, "preview", "up")
			d.await(waitsForWebhook)
			s.webhook.Set(rig.Up)
			d.succeeds()
			if scenario == "configFile" {
				s.wantEdges("oak", "operator")
			} else if edges := s.edges("oak"); !slices.Contains(edges, s.Namespace) {
				t.Errorf("oak depends on %q, and not on the webhook's configuration", edges)
			}
		})
	}
}

func TestTwoProviders(t *testing.T) {
	s := sharedSite(t)
	s.webhook.Set(rig.Up)
	s.start("twoProviders", "up").succeeds()
	s.wantEdges("east-oak", s.Namespace+"-east-helm")
	s.wantEdges("west-oak", s.Namespace+"-west-helm")
}

func TestFiftyResourcesBeforeTheirInstall(t *testing.T) {
	s := sharedSite(t)
	// No tree gets through until the program's own install has moved the webhook.
	s.cluster.Apply(t, s.manifests(s.webhook))
	repaired := rig.NewWebhook(t)
	repaired.Set(rig.Up)
	force := "\nmetadata:\n  annotations: {pulumi.com/patchForce: \"true\"}\n"
	s.writeManifests(strings.ReplaceAll(s.manifests(repaired), "\nmetadata:\n", force))
	s.start("fifty", "up").succeeds()
	if trees := strings.Fields(s.cluster.Kubectl(t, "get", "trees", "-n", s.Namespace, "-o", "name")); len(trees) != 50 {
		t.Errorf("there are %d trees", len(trees))
	}
}

func TestWaitForACondition(t *testing.T) {
	s := sharedSite(t)
	d := s.start("ready", "up")
	d.until("the tree", func() bool { return s.cluster.Get(t, s.treePath("oak"), nil) })
	s.cluster.Send(t, http.MethodPatch, s.treePath("oak")+"/status", `{"status": {"row": 7, "conditions": [{"type": "Ready", "status": "True"}]}}`)
	d.succeeds()
	if row := s.cluster.Kubectl(t, "get", "configmap", "row", "-n", s.Namespace, "-o", "jsonpath={.data.row}"); row != "7" {
		t.Errorf("the dependant saw row %q", row)
	}
}

func TestLateCRD(t *testing.T) {
	s := sharedSite(t)
	crds, err := os.ReadFile("testdata/awkward.yaml")
	if err != nil {
		t.Fatal(err)
	}
	d := s.start("lateCRD", "preview", "up", "unchanged")
	d.await("is waiting for the CustomResourceDefinition")
	s.cluster.Apply(t, string(crds))
	d.succeeds()
}

func TestExampleWithTheRealWebhookAndALateCA(t *testing.T) {
	s := sharedSite(t)
	webhook := certmanager.NewWebhook(t, s.cluster)
	s.Values["url"], s.Path = webhook.URL, certmanager.Chart(t)
	d := s.start("example", "preview", "up")
	d.await(waitsForWebhook)
	webhook.Set(rig.Up)
	d.await(waitsForCA)
	certmanager.InjectCA(t, s.cluster, "cert-manager", webhook)
	d.succeeds()
	got := s.cluster.Kubectl(t, "get", "certificates", "-A", "-o", "jsonpath={.items[*].spec.issuerRef.kind}")
	if got != "ClusterIssuer" {
		t.Errorf("the certificate's issuer is a %q", got)
	}
}
