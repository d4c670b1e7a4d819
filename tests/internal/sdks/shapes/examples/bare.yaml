apiVersion: core.example.com/v2
kind: Bare
metadata: {generateName: bare-}
size: 1
