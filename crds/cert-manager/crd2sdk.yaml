name: cert-manager

chart:
  # The chart is read from cert-manager's Go module, which tests/go.mod requires. That copy says v0.0.0,
  # so repo and version name the published chart to install.
  module: github.com/cert-manager/cert-manager
  ref: deploy/charts/cert-manager
  repo: https://charts.jetstack.io
  version: v1.21.3
  token: kubernetes-cert-manager:index:CertManager

go:
  out: ../../out/cert-manager/go
nodejs:
  out: ../../out/cert-manager/nodejs
python:
  out: ../../out/cert-manager/python
terraform:
  out: ../../out/cert-manager/terraform
schema:
  out: ../../out/cert-manager/schema.json

# The names of Pulumi's kubernetes-cert-manager package, so that its programs compile with this SDK.
overrides:
  - {path: values.cainjector, name: CertManagerCaInjector}
  - {path: values.startupapicheck, name: CertManagerStartupAPICheck}
  - {path: values.startupapicheck.rbac, name: CertManagerStartupAPICheckRBAC}
  - {path: values.webhook.url, name: CertManagerWebhookURL}
  - {path: values.prometheus.servicemonitor, name: CertManagerPrometheusServiceMonitor, field: ServiceMonitor}
