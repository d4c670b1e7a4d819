// Installs cert-manager as a program for the hand-kept package does, and then uses it.
import * as certmanager from "@pulumi/kubernetes-cert-manager";

const cainjector: certmanager.CertManagerCaInjectorArgs = { replicaCount: 2 };
new certmanager.CertManager("cert-manager", { installCRDs: true, cainjector, helmOptions: { namespace: "cert-manager" } });

const issuer = new certmanager.v1.ClusterIssuer("selfsigned", { spec: { selfSigned: {} } });
new certmanager.v1.Certificate("web", { spec: { secretName: "web-tls", renewAhead: "360h", issuerRef: issuer.ref() } });
