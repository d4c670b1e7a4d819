apiVersion: hard.test/v1
kind: Engine
metadata:
  name: full
  labels: {app.kubernetes.io/name: engine}
  annotations: {note: text}
  finalizers: [hard.test/cool]
spec:
  fuel: diesel
  replicas: 2
  ratio: 1.5
  code: Abc
  every: 1h
  since: "2030-01-01T00:00:00Z"
  port: http
  tags: [a, b]
  valves: [{name: in}, {name: out, open: true}]
  loads: {a.b/c: 2}
  source: {tank: main}
  free: {known: 1, other: {deep: [1]}}
  template: {apiVersion: v1, kind: ConfigMap, metadata: {name: inner, labels: {a: b}}}
status: {replicas: 1}
