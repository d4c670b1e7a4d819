# A ConfigFile has created these.
apiVersion: v1
kind: Namespace
metadata: {name: owned}
---
apiVersion: orchard.example.com/v1
kind: Tree
metadata: {name: apple, namespace: owned}
spec:
  species: Apple
  groveRef: {name: east, kind: Grove, group: orchard.example.com}
---
apiVersion: orchard.example.com/v1
kind: Grove
metadata: {name: east}
spec: {capacity: 3}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: owned}
data: {a: b}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: sheds.running.test}
spec:
  group: running.test
  scope: Cluster
  names: {kind: Shed, plural: sheds}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          tools: {type: array, items: {type: object, x-kubernetes-preserve-unknown-fields: true}}
