# A published chart with no way to keep its CRD, which depends on the release and on a value.
name: bare
chart:
  ref: ./chart
  # Only an address: tests that install name their own server.
  repo: http://127.0.0.1/charts
  version: 1.0.0
go:
  out: out
