# A published chart whose CRDs are off by default, with two rival switches and one to keep them.
name: switched
chart:
  ref: ./chart
  # Only an address: tests that install name their own server.
  repo: http://127.0.0.1/charts
  version: 1.2.0
go:
  out: out
