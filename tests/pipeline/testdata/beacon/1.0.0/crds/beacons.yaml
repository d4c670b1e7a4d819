apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: beacons.signals.example.com
spec:
  group: signals.example.com
  scope: Namespaced
  names:
    kind: Beacon
    plural: beacons
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          description: A Beacon flashes at a fixed period.
          type: object
          properties:
            spec:
              type: object
              required: [periodSeconds]
              properties:
                periodSeconds:
                  description: The time from one flash to the next.
                  type: integer
                red:
                  description: Flash red, and not white.
                  type: boolean
