{{- if .Values.crds.enabled }}
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: groves.orchard.example.com
  {{- include "orchard.crdAnnotations" . | nindent 2 }}
spec:
  group: orchard.example.com
  scope: Cluster
  names: {kind: Grove, listKind: GroveList, plural: groves, singular: grove}
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          description: A Grove is a plot of land that trees of any namespace can grow on.
          type: object
          properties:
            {{- include "orchard.objectHeader" . | nindent 12 }}
            spec:
              description: How the grove is kept.
              type: object
              properties:
                capacity:
                  description: The most trees that the grove holds.
                  type: integer
                  minimum: 0
                  default: 100
                irrigation:
                  description: Where the water comes from. Set one of the fields.
                  type: object
                  properties:
                    rain:
                      description: Rain alone waters the grove.
                      type: object
                    drip:
                      description: Pipes water each tree.
                      type: object
                      required: [litresPerDay]
                      properties:
                        litresPerDay:
                          description: Water for each tree.
                          type: number
            status:
              description: What the operator has seen.
              type: object
              properties:
                {{- include "orchard.conditions" . | nindent 16 }}
                trees:
                  description: How many trees grow here.
                  type: integer
{{- end }}
