crds:
  install: true
  annotations: {}
