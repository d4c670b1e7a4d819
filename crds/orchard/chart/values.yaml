# Number of operator pods.
replicaCount: 1

# The operator's container image.
image:
  # Repository of the image.
  repository: registry.example.com/orchard/operator
  # Tag of the image. Empty means the chart's appVersion.
  tag: ""
  # When the kubelet pulls the image.
  pullPolicy: IfNotPresent

# Least severity that the operator logs: debug, info or error.
logLevel: info

# Further arguments for the operator.
extraArgs: []

# Annotations for the operator's pods.
podAnnotations: {}

# Requests and limits of the operator's container.
resources: {}

# Labels that a node needs to run the operator.
nodeSelector:
  kubernetes.io/os: linux

# Taints that the operator's pods tolerate.
tolerations: []

# The custom resource definitions.
crds:
  # Install the definitions with the chart.
  enabled: true
  # Keep the definitions, and so every grove, tree and harvest, when the release is deleted.
  keep: true

# The operator's webhook server.
webhook:
  # Have the webhook validate every change to a grove, tree or harvest.
  enabled: true
  # Have the webhook convert trees between versions.
  conversion: false
  # Address of a webhook that runs outside the cluster, such as https://127.0.0.1:9443. Empty means the chart's Service.
  url: ""
  # The CA that signs the webhook's certificate, as base64 of PEM. Empty leaves it to the operator to inject.
  caBundle: ""
  # How long the API server waits for an answer, from 1 to 30.
  timeoutSeconds: 10
  # Validate only objects in this namespace. Empty means all objects.
  onlyNamespace: ""
