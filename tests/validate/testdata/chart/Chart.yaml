apiVersion: v2
name: engine
version: 1.0.0
dependencies:
- {name: cache, version: 1.0.0, alias: store, condition: store.enabled}
