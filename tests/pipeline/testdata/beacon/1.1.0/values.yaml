# -- How many copies of the operator run.
replicaCount: 1

image:
  # -- The operator's image, without a tag.
  repository: example.com/beacon-operator

# -- The least severity that is logged.
logLevel: info
