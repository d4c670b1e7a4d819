# Everything in testdata is as a user of the released version wrote it. Never change it to make a test pass.
name: depot
version: 1.2.0
chart:
  ref: ./chart
crds: [labels.yaml]
go:
  out: sdk
nodejs:
  out: typescript/packages/depot
terraform:
  out: terraform
overrides:
  - path: Tool.spec.weight
    field: Grams
