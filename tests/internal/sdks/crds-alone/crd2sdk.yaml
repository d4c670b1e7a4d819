# An SDK with no chart.
name: alone
crds: [crd.yaml]
go:
  out: out
