# Names and shapes that have broken other generators.
name: shapes
crds: [crds]
go:
  out: out/go
