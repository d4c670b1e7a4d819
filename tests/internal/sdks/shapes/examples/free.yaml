apiVersion: core.example.com/v2
kind: Free
metadata: {name: free}
spec: {any: thing}
elsewhere: [1]
