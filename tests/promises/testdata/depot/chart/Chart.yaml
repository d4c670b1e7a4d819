# Its CRDs come in the two ways that Helm handles badly: a crds/ folder, and a template with no keep policy.
apiVersion: v2
name: depot
version: 1.0.0
