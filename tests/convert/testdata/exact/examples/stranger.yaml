apiVersion: other.test/v1
kind: Stranger
metadata: {name: stranger}
spec: {values: {gone: null, list: [1, null]}}
