apiVersion: v2
name: skipped
version: 1.0.0
