apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: web
spec:
  secretName: web-tls
  dnsNames: [example.com]
  renewBefore: 360h
  issuerRef: {name: selfsigned, kind: ClusterIssuer}
