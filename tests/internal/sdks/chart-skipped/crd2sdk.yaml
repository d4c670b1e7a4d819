# A chart whose switch leaves its CRD out.
name: skipped
chart:
  ref: ./chart
go:
  out: out
