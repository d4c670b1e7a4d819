package readiness

import (
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	certmanager "github.com/crd2sdk/crd2sdk/out/cert-manager/go"
	cmv1 "github.com/crd2sdk/crd2sdk/out/cert-manager/go/certmanager/v1"
	cmreadiness "github.com/crd2sdk/crd2sdk/out/cert-manager/go/readiness"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
	cmrig "github.com/crd2sdk/crd2sdk/tests/internal/rig/certmanager"
)

// certManagerSite is an empty cluster with cert-manager's real webhook, which is down.
type certManagerSite struct {
	*site
	chart       string
	realWebhook *rig.Webhook
}

func newCertManagerSite(t *testing.T) certManagerSite {
	s := newSite(t, rig.New(t))
	return certManagerSite{s, cmrig.Chart(t), cmrig.NewWebhook(t, s.cluster)}
}

func (s certManagerSite) declare(p program) *cmv1.Certificate {
	must(certmanager.NewCertManager(p.ctx, "cert-manager", &certmanager.CertManagerArgs{
		HelmOptions: &certmanager.ReleaseArgs{
			Chart: pulumi.String(s.chart), Version: pulumi.String("v0.0.0"), SkipAwait: pulumi.Bool(true),
			Namespace: pulumi.String("cert-manager"), CreateNamespace: pulumi.Bool(true),
			Values: pulumi.Map{
				"startupapicheck": pulumi.Map{"enabled": pulumi.Bool(false)},
				"webhook":         pulumi.Map{"url": pulumi.Map{"host": pulumi.String(s.realWebhook.Host)}},
			},
		},
	}))
	issuer := must(cmv1.NewClusterIssuer(p.ctx, "selfsigned", &cmv1.ClusterIssuerArgs{
		Spec: &cmv1.ClusterIssuerSpecArgs{SelfSigned: &cmv1.ClusterIssuerSpecSelfSignedArgs{}},
	}))
	return must(cmv1.NewCertificate(p.ctx, "web", &cmv1.CertificateArgs{
		Metadata: p.metadata("web"),
		Spec: &cmv1.CertificateSpecArgs{
			SecretName: pulumi.String("web-tls"), DnsNames: pulumi.ToStringArray([]string{"example.com"}), IssuerRef: issuer.Ref(),
		},
	}))
}

// startLate listens late, and injects the CA later still.
func (s certManagerSite) startLate() {
	s.hear(forWebhook)
	s.realWebhook.Set(rig.Up)
	s.hear(forCA)
	cmrig.InjectCA(s.T, s.cluster, "cert-manager", s.realWebhook)
}

func (s certManagerSite) certificatePath() string {
	return "/apis/cert-manager.io/v1/namespaces/" + s.namespace + "/certificates/web"
}

func TestLifecycleOnAnEmptyCluster(t *testing.T) {
	t.Parallel()
	s := newCertManagerSite(t)
	body := func(p program) { s.declare(p) }
	s.meanwhile(s.stack.Deploy, body, s.startLate).Must(t)

	var certificate struct {
		Spec struct {
			IssuerRef struct{ Name, Kind, Group string }
		}
	}
	s.cluster.Get(t, s.certificatePath(), &certificate)
	ref := certificate.Spec.IssuerRef
	if ref.Kind != "ClusterIssuer" || ref.Group != "cert-manager.io" || !strings.HasPrefix(ref.Name, "selfsigned-") ||
		!s.cluster.Get(t, "/apis/cert-manager.io/v1/clusterissuers/"+ref.Name, nil) {
		t.Errorf("the certificate refers to %+v", ref)
	}

	s.wantNoChanges(body)
	s.stack.Refresh().Must(t)
	s.wantNoChanges(body)
	s.wantOrder(s.stack.Destroy().Must(t).Output,
		[2]string{":Certificate web", "deleted"}, [2]string{":ClusterIssuer selfsigned", "deleting"},
		[2]string{":ClusterIssuer selfsigned", "deleted"}, [2]string{":Release cert-manager-helm", "deleting"})
	if s.cluster.Get(t, s.certificatePath(), nil) {
		t.Error("the certificate outlived its stack")
	}

	s.realWebhook.Set(rig.Down)
	s.meanwhile(s.stack.Deploy, body, s.startLate).Must(t)
	if !s.cluster.Get(t, s.certificatePath(), nil) {
		t.Error("the second deployment made no certificate")
	}
}

func TestTwoSDKsInOneProgram(t *testing.T) {
	t.Parallel()
	s := newCertManagerSite(t)
	s.ownsCRDs = true
	s.meanwhile(s.stack.Deploy, func(p program) {
		p.tree("oak")
		// The sample operator needs a certificate for its webhook, and so needs cert-manager.
		p.install(pulumi.DependsOn([]pulumi.Resource{s.declare(p)}), cmreadiness.Gate(p.ctx))
	}, func() {
		s.startLate()
		s.hear(`Tree "oak" ` + forWebhook)
		s.webhook.Set(rig.Up)
	}).Must(t)
	s.wantTrees(1)

	state := s.stack.Resources()
	s.wantEdge(edges(state), "oak", s.release(), true)
	s.wantEdge(edges(state), "oak", "cert-manager-helm", false)
	s.wantEdge(edges(state), "web", "cert-manager-helm", true)
	s.wantEdge(edges(state), "web", s.release(), false)
	s.wantEdge(edges(state), s.release(), "cert-manager-helm", true)
}
