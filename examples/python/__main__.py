"""Installs cert-manager and issues a certificate, in one run."""

import pulumi
import pulumi_cert_manager as certmanager

certmanager.CertManager(
    "cert-manager",
    replica_count=2,
    helm_options={"namespace": "cert-manager", "create_namespace": True},
)

# No depends_on: this waits for the CRD, the webhook and its CA bundle.
issuer = certmanager.certmanager.v1.ClusterIssuer("selfsigned", spec={"self_signed": {}})

certificate = certmanager.certmanager.v1.Certificate(
    "web",
    spec={"secret_name": "web-tls", "dns_names": ["example.com"], "issuer_ref": issuer.ref()},
)

pulumi.export("secret", certificate.spec.secret_name)
