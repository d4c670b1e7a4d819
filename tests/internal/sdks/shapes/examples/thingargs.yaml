apiVersion: k8s.b.com/v1
kind: ThingArgs
metadata: {name: a, namespace: team}
spec: {size: 1}
