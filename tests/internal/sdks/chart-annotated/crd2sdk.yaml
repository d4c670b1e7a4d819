# A chart with no keep policy, but with a value for its CRD's annotations.
name: annotated
chart:
  ref: ./chart
go:
  out: out
