apiVersion: v2
name: switched
version: 0.0.0
