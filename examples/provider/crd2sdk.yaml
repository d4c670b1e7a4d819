# yaml-language-server: $schema=https://raw.githubusercontent.com/crd2sdk/crd2sdk/main/gen/config/crd2sdk.schema.json
name: cert-manager
version: 1.0.0

chart:
  ref: cert-manager
  repo: http://127.0.0.1:8879 # stands in for https://charts.jetstack.io
  version: v1.21.3
  # The hand-kept package's token, so that its stacks replace nothing.
  token: kubernetes-cert-manager:index:CertManager
upstream:
  notes: https://github.com/cert-manager/cert-manager/releases/tag/{version}

go:
  out: sdk/go
  module: example.com/cert-manager-sdk.git/sdk/go
nodejs:
  out: sdk/nodejs
  package: "@example/kubernetes-cert-manager"
python:
  out: sdk/python
  package: pulumi_kubernetes_cert_manager
docs:
  out: docs

package:
  description: Installs cert-manager with Pulumi, and creates its issuers and certificates.
  license: Apache-2.0
  repository: https://example.com/cert-manager-sdk
  keywords: [pulumi, kubernetes, cert-manager]

bump:
  files: [deploy]

# The hand-kept package's names, so that its programs compile.
overrides:
  - {path: values.cainjector, name: CertManagerCaInjector}
  - {path: values.startupapicheck, name: CertManagerStartupAPICheck}
  - {path: values.startupapicheck.rbac, name: CertManagerStartupAPICheckRBAC}
  - {path: values.webhook.url, name: CertManagerWebhookURL}
  - {path: values.prometheus.servicemonitor, name: CertManagerPrometheusServiceMonitor, field: ServiceMonitor}
