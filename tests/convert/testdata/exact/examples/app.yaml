apiVersion: exact.test/v1
kind: Release
metadata: {name: app, namespace: team}
spec:
  pin: null
  values: {securityContext: {runAsUser: null}, list: [1, null]}
  weights: {a: 1, b: null}
  steps: [{wait: null, mode: fast}, {wait: 2}]
  releaseRefs: [{name: base, namespace: team}]
