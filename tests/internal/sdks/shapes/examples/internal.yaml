apiVersion: internal.example.com/v1
kind: Thing
metadata: {name: a}
spec: {size: 1}
