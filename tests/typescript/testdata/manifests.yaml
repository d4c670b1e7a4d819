apiVersion: v1
kind: Namespace
metadata: {name: odd}
---
apiVersion: pulumi.example.com/v1
kind: Object
metadata: {name: converted, namespace: odd}
level: high
spec:
  pulumi: a
  "404": b
  with space: false
  -XX: {UseG1GC: "true"}
  pg.interval: 0
  proxyURL: c
  proxyUrl: d
  match: ""
  code: 302
  grid: [[1.5], []]
  port: 80
  script: |
    echo `date` ${HOME} \n
    exit 0
  open: {known: e, unknown: {deep: [1, null]}}
  raw: {}
---
apiVersion: other.example.com/v1
kind: Stranger
metadata: {name: untyped}
spec: {any: thing}
