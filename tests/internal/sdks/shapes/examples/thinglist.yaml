apiVersion: k8s.b.com/v1
kind: ThingList
metadata: {name: a, namespace: team}
spec: {size: 1}
