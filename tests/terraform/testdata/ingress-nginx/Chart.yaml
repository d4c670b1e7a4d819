# A stand-in, with just the values that the example and its test set.
apiVersion: v2
name: ingress-nginx
version: 0.1.0
