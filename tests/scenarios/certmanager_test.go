package scenarios

import (
	"strings"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig/certmanager"
)

// certManagerSite is an empty cluster with cert-manager's real webhook, which is down.
type certManagerSite struct {
	*site
	realWebhook *rig.Webhook
	// helmOptions install the chart from the disk, where no pods run.
	helmOptions object
}

func withCertManager(s *site) certManagerSite {
	webhook := certmanager.NewWebhook(s.T, s.cluster)
	return certManagerSite{s, webhook, object{
		"chart": certmanager.Chart(s), "version": "v0.0.0", "skipAwait": true, "namespace": "cert-manager", "createNamespace": true,
		"values": object{"startupapicheck": object{"enabled": false}, "webhook": object{"url": object{"host": webhook.Host}}},
	}}
}

func (s certManagerSite) program() program {
	return program{
		from("cert-manager", "CertManager", "cert-manager", object{"helmOptions": s.helmOptions}),
		from("cert-manager", "certmanager/v1/ClusterIssuer", "selfsigned", object{"spec": object{"selfSigned": object{}}}),
		from("cert-manager", "certmanager/v1/Certificate", "web", object{
			"metadata": s.metadata("web"),
			"spec":     object{"secretName": "web-tls", "dnsNames": []string{"example.com"}, "issuerRef": referenceTo("selfsigned")},
		}),
	}
}

// startLate listens late, and injects the CA later still.
func (s certManagerSite) startLate() {
	s.hear(forWebhook)
	s.realWebhook.Set(rig.Up)
	s.hear(forCA)
	certmanager.InjectCA(s.T, s.cluster, "cert-manager", s.realWebhook)
}

func certManagerLifecycle(empty *site) {
	s := withCertManager(empty)
	path := "/apis/cert-manager.io/v1/namespaces/" + s.namespace + "/certificates/web"
	s.meanwhile(deploy, s.program(), s.startLate).Must(s)

	var certificate struct {
		Spec struct {
			IssuerRef struct{ Name, Kind, Group string }
		}
	}
	s.cluster.Get(s, path, &certificate)
	ref := certificate.Spec.IssuerRef
	if ref.Kind != "ClusterIssuer" || ref.Group != "cert-manager.io" || !strings.HasPrefix(ref.Name, "selfsigned-") {
		s.Errorf("the certificate refers to %+v", ref)
	}
	s.live("/apis/cert-manager.io/v1/clusterissuers/" + ref.Name)

	s.wantNoChanges(s.program()...)
	s.run(refresh).Must(s)
	s.wantNoChanges(s.program()...)
	s.wantOrder(s.run(destroy).Must(s).Output,
		[2]string{":Certificate web", "deleted"}, [2]string{":ClusterIssuer selfsigned", "deleting"},
		[2]string{":ClusterIssuer selfsigned", "deleted"}, [2]string{":Release cert-manager-helm", "deleting"})
	s.wantGone(path)

	s.realWebhook.Set(rig.Down)
	s.meanwhile(deploy, s.program(), s.startLate).Must(s)
	s.live(path)
}

func twoSDKsInOneProgram(empty *site) {
	s := withCertManager(empty)
	s.ownsCRDs = true
	// The sample operator needs a certificate for its webhook, and so needs cert-manager.
	p := append(append(program{s.tree("oak")}, s.program()...), s.operator().after("web").gatedBy("cert-manager"))
	s.meanwhile(deploy, p, func() {
		s.startLate()
		s.hear(`Tree "oak" ` + forWebhook)
		s.webhook.Set(rig.Up)
	}).Must(s)
	s.wantTrees(1)

	all := s.edges()
	all.want("oak", s.release(), true)
	// Terraform saves indirect dependencies too.
	all.want("oak", "cert-manager-helm", !s.inPulumi())
	all.want("web", "cert-manager-helm", true)
	all.want("web", s.release(), false)
	all.want(s.release(), "cert-manager-helm", true)
}

func exampleProgram(empty *site) {
	s := withCertManager(empty)
	s.meanwhile(deploy, program{{Form: example, Args: s.helmOptions}}, s.startLate).Must(s)
	s.wantPrinted("ClusterIssuer", "get", "certificates", "-A", "-o", "jsonpath={.items[*].spec.issuerRef.kind}")
}
