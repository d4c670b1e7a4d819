apiVersion: k8s.a.org/v1
kind: Name
metadata: {name: names}
id: one
urn: two
ref: three
spec:
  -Xmx: 1g
  storage.path: /data
  $ref: other
  security-labels: {a: b}
  securityLabels: false
  2fa: true
  type: t
  args: {first: f}
  elementType: e
  applyT: a
  elem: l
  otherFields: o
  toNameSpecOutput: c
  id: i
  urn: u
  größe: 0
  名前: {α: "β"}
  a,b: comma
  "quote\"and`tick": "line one\nline `two`\n"
  podIP: first
  pod_ip: second
  PodIP: third
  pulumi: {wire: w}
  rule: [{a: a}]
  ruleArray: {b: b}
  ruleOutput: {c: c}
  rulePtr: {d: d}
  ruleInput: x
