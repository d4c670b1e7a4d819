# Names that are keywords or globals in TypeScript.
name: awkward
crds: [crds.yaml]
nodejs:
  out: out
