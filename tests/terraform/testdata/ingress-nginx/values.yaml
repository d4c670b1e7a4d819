controller:
  replicaCount: 1
  admissionWebhooks:
    enabled: true
