{{- if .Values.crds.enabled }}
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: trees.orchard.example.com
  {{- include "orchard.crdAnnotations" . | nindent 2 }}
spec:
  group: orchard.example.com
  scope: Namespaced
  names: {kind: Tree, listKind: TreeList, plural: trees, singular: tree}
  {{- if .Values.webhook.conversion }}
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig: {{- include "orchard.clientConfig" (list . "/convert") | nindent 8 }}
  {{- end }}
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          description: A Tree is planted and tended by the operator.
          type: object
          required: [spec]
          properties:
            {{- include "orchard.objectHeader" . | nindent 12 }}
            spec:
              description: The tree to plant.
              type: object
              required: [species]
              properties:
                species:
                  description: The fruit that the tree bears.
                  type: string
                  enum: [Apple, Cherry, Pear]
                height:
                  description: The height to prune to, in centimetres.
                  type: integer
                  minimum: 0
                netted:
                  description: Whether a net keeps birds off.
                  type: boolean
                tags:
                  description: Notes to hang on the tree.
                  type: object
                  additionalProperties:
                    type: string
                groveRef:
                  description: The Grove that the tree grows in.
                  type: object
                  required: [name]
                  properties:
                    name:
                      description: Name of the grove.
                      type: string
                    kind:
                      description: Kind of the grove.
                      type: string
                      default: Grove
                    group:
                      description: API group of the grove.
                      type: string
                      default: orchard.example.com
            status:
              description: What the operator has seen.
              type: object
              properties:
                {{- include "orchard.conditions" . | nindent 16 }}
                row:
                  description: The row of the grove that the tree was planted in.
                  type: integer
    - name: v1beta1
      served: true
      storage: false
      schema:
        openAPIV3Schema:
          description: A Tree is planted by the operator. This version knows no groves.
          type: object
          required: [spec]
          properties:
            {{- include "orchard.objectHeader" . | nindent 12 }}
            spec:
              description: The tree to plant.
              type: object
              required: [species]
              properties:
                species:
                  description: The fruit that the tree bears.
                  type: string
                height:
                  description: The height to prune to, in centimetres.
                  type: integer
{{- end }}
