apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata:
  name: nginx
  annotations:
    replicas: {{ .Values.controller.replicaCount | quote }}
    webhooks: {{ .Values.controller.admissionWebhooks.enabled | quote }}
spec:
  controller: example.com/stand-in
