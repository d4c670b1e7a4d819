installCRDs: false
crds:
  enabled: false
  keep: false
replicas: 1
debug: true
password: ""
flags: [--verbose]
labels:
  team: core
  tier: gold
