apiVersion: exact.test/v1
kind: Release
metadata: {name: base, namespace: team}
spec: {pin: "1.10"}
