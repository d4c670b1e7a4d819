// Command consumer installs cert-manager as a program for the hand-kept package does, and then uses it.
package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	kubernetescertmanager "example.com/cert-manager-sdk.git/sdk/go/v2"
	cmv1 "example.com/cert-manager-sdk.git/sdk/go/v2/certmanager/v1"
)

func main() { pulumi.Run(resources) }

func resources(ctx *pulumi.Context) error {
	_, err := kubernetescertmanager.NewCertManager(ctx, "cert-manager", &kubernetescertmanager.CertManagerArgs{
		InstallCRDs: pulumi.Bool(true),
		Cainjector:  &kubernetescertmanager.CertManagerCaInjectorArgs{ReplicaCount: pulumi.Int(2)},
		HelmOptions: &kubernetescertmanager.ReleaseArgs{Namespace: pulumi.String("cert-manager")},
	})
	if err != nil {
		return err
	}
	issuer, err := cmv1.NewClusterIssuer(ctx, "selfsigned", &cmv1.ClusterIssuerArgs{
		Spec: &cmv1.ClusterIssuerSpecArgs{SelfSigned: &cmv1.ClusterIssuerSpecSelfSignedArgs{}},
	})
	if err != nil {
		return err
	}
	_, err = cmv1.NewCertificate(ctx, "web", &cmv1.CertificateArgs{
		Spec: &cmv1.CertificateSpecArgs{SecretName: pulumi.String("web-tls"), RenewAhead: pulumi.String("360h"), IssuerRef: issuer.Ref()},
	})
	return err
}
