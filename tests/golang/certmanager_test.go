package golang_test

import (
	"slices"
	"strings"
	"testing"

	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	certmanager "github.com/crd2sdk/crd2sdk/out/cert-manager/go"
	acmev1 "github.com/crd2sdk/crd2sdk/out/cert-manager/go/acme/v1"
	cmv1 "github.com/crd2sdk/crd2sdk/out/cert-manager/go/certmanager/v1"
	"github.com/crd2sdk/crd2sdk/tests/internal/roundtrip/record"
)

// Paths are aliases of core types, and a reference fits the fields of other groups.
var (
	_ corev1.TolerationArray             = cmv1.IssuerSpecAcmeSolversHttp01IngressPodTemplateSpecTolerationsArray{}
	_ acmev1.OrderSpecIssuerRefInput     = cmv1.CertificateSpecIssuerRefOutput{}
	_ acmev1.OrderSpecIssuerRefPtrInput  = cmv1.CertificateSpecIssuerRefOutput{}
	_ cmv1.CertificateSpecPrivateKeyArgs = cmv1.CertificateSpecPrivateKeyArgs{Algorithm: cmv1.CertificateSpecPrivateKeyAlgorithmRSA, Encoding: pulumi.String("PKCS8")}
)

func TestInstallIssuerAndCertificate(t *testing.T) {
	all := run(t, &record.Mocks{}, func(ctx *pulumi.Context) error {
		_, err := certmanager.NewCertManager(ctx, "cert-manager", &certmanager.CertManagerArgs{
			ReplicaCount: pulumi.Int(2),
			Tolerations:  corev1.TolerationArray{corev1.TolerationArgs{Key: pulumi.String("infra")}},
			HelmOptions:  &certmanager.ReleaseArgs{Namespace: pulumi.String("cert-manager"), CreateNamespace: pulumi.Bool(true)},
		})
		if err != nil {
			return err
		}
		issuer, err := cmv1.NewClusterIssuer(ctx, "selfsigned", &cmv1.ClusterIssuerArgs{
			Metadata: &metav1.ObjectMetaArgs{Name: pulumi.String("self")},
			Spec:     &cmv1.ClusterIssuerSpecArgs{SelfSigned: &cmv1.ClusterIssuerSpecSelfSignedArgs{}},
		})
		if err != nil {
			return err
		}
		_, err = cmv1.NewCertificate(ctx, "web", &cmv1.CertificateArgs{
			Spec: &cmv1.CertificateSpecArgs{
				SecretName: pulumi.String("web-tls"),
				DnsNames:   pulumi.ToStringArray([]string{"example.com"}),
				IssuerRef:  issuer.Ref(),
			},
		})
		return err
	})

	if token := all.named(t, "cert-manager").Token; token != "kubernetes-cert-manager:index:CertManager" {
		t.Errorf("the component is a %s", token)
	}
	release, issuer, certificate := all.named(t, "cert-manager-helm"), all.named(t, "selfsigned"), all.named(t, "web")
	expectJSON(t, release, "values", `{"replicaCount": 2, "tolerations": [{"key": "infra"}], "crds": {"enabled": true}}`)
	expectJSON(t, release, "version", `"v1.21.3"`)
	expectJSON(t, release, "name", `"cert-manager"`)
	expectJSON(t, issuer, "spec", `{"selfSigned": {}}`)
	expectJSON(t, certificate, "spec", `{"secretName": "web-tls", "dnsNames": ["example.com"],
		"issuerRef": {"name": "self", "kind": "ClusterIssuer", "group": "cert-manager.io"}}`)

	dependsOn := func(r record.Resource, name string) bool {
		return slices.ContainsFunc(r.Request.GetDependencies(), func(urn string) bool { return strings.HasSuffix(urn, "::"+name) })
	}
	for _, r := range []record.Resource{issuer, certificate} {
		if !strings.HasPrefix(r.Token, "kubernetes:cert-manager.io/v1:") || !dependsOn(r, "cert-manager-helm") || len(r.Request.GetHooks().GetOnError()) != 1 {
			t.Errorf("%s, a %s, has dependencies %v and hooks %v", r.Name, r.Token, r.Request.GetDependencies(), r.Request.GetHooks())
		}
	}
	if !dependsOn(certificate, "selfsigned") {
		t.Error("Ref() carries no dependency")
	}
}
