# The sample operator. Its chart has no published address, so the SDK carries it.
name: orchard
chart:
  ref: chart
go:
  out: ../../out/orchard/go
