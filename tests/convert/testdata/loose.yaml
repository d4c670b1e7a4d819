# kubectl has created these.
apiVersion: orchard.example.com/v1
kind: Tree
metadata: {name: pear}
spec: {species: Pear}
---
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: kube-public}
stringData: {password: CANARY-1}
