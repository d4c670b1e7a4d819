apiVersion: v2
name: annotated
version: 1.0.0
