apiVersion: v1
kind: Secret
metadata: {name: login, namespace: team}
data: {token: bm90LWluLXNvdXJjZQ==}
