"""Installs cert-manager as a program for the hand-kept package does, and then uses it."""

from pulumi_kubernetes_cert_manager import CertManager, CertManagerCaInjectorArgs, ReleaseArgs
from pulumi_kubernetes_cert_manager.certmanager import v1

CertManager(
    "cert-manager",
    install_crds=True,
    cainjector=CertManagerCaInjectorArgs(replica_count=2),
    helm_options=ReleaseArgs(namespace="cert-manager"),
)

issuer = v1.ClusterIssuer("selfsigned", spec={"self_signed": {}})
v1.Certificate(
    "web", spec={"secret_name": "web-tls", "renew_ahead": "360h", "issuer_ref": issuer.ref()}
)
