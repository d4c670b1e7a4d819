replicas: 2
hosts: [a.example, b.example]
image: {tag: v2, policy: Always}
store: {enabled: true, size: 3}
