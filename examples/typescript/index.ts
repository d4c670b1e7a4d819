// Installs cert-manager and asks it for a certificate, in one run on an empty cluster.

import * as certmanager from "cert-manager";

new certmanager.CertManager("cert-manager", {
    replicaCount: 2,
    tolerations: [{ key: "infra", operator: "Exists" }],
    helmOptions: { namespace: "cert-manager", createNamespace: true },
});

// No dependsOn, no sleep.
const issuer = new certmanager.v1.ClusterIssuer("selfsigned", {
    spec: { selfSigned: {} },
});

const certificate = new certmanager.v1.Certificate("web", {
    spec: {
        secretName: "web-tls",
        dnsNames: ["example.com"],
        issuerRef: issuer.ref(),
    },
});

export const secretName = certificate.spec.secretName;
