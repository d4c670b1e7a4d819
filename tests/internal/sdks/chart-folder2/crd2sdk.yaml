# Version 2 of a chart with crds/ folders, one in an optional subchart.
name: folder
chart:
  ref: ./chart
go:
  out: out
