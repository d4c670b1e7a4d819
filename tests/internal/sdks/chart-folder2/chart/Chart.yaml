apiVersion: v2
name: folder
version: 2.0.0
dependencies:
  - {name: addon, version: 1.0.0, alias: extras, condition: extras.enabled}
