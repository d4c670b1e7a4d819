apiVersion: shapes.example.com/v1
kind: Shape
metadata: {name: shapes, labels: {}}
spec:
  text: ""
  count: 0
  ratio: 0.5
  flag: no
  words: []
  empty: {}
  maybe: null
  byName: {web: {port: 80}}
  grid: [[1, 2], []]
  cells: [[{port: 1}]]
  tables: {a: [{b: c}]}
  deeper: [{a: [{b: c}]}]
  plugins: {a: {b: {c: [1, two, null, {three: 3.5}]}}}
  open: {known: k, unknown: {deep: true}}
  embedded: {apiVersion: v1, kind: Secret, stringData: {password: not-in-source}}
  choice: {left: l}
  port: 25%
  backoff: {}
  match: ""
  status: -1
  mode: head
  resources: {limits: {cpu: 1, memory: 1Gi}}
  env: [{name: A}]
  thingRef: {name: t}
status: {phase: Running}
