# How many pods run.
replicas: 1
image: {repository: example.com/engine, tag: v1}
store: {enabled: false}
