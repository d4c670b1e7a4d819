{{- if .Values.crds.enabled }}
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: harvests.orchard.example.com
  {{- include "orchard.crdAnnotations" . | nindent 2 }}
spec:
  group: orchard.example.com
  scope: Namespaced
  names: {kind: Harvest, listKind: HarvestList, plural: harvests, singular: harvest}
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          description: A Harvest picks a tree's fruit on a schedule.
          type: object
          required: [spec]
          properties:
            {{- include "orchard.objectHeader" . | nindent 12 }}
            spec:
              description: What to pick, and when.
              type: object
              required: [treeRef]
              properties:
                treeRef:
                  description: The Tree to pick.
                  type: object
                  required: [name]
                  properties:
                    name:
                      description: Name of the tree.
                      type: string
                    namespace:
                      description: Namespace of the tree, if it is not the harvest's.
                      type: string
                months:
                  description: The months to pick in, from 1 to 12.
                  type: array
                  items:
                    type: integer
                amount:
                  description: How much to pick, as a count or a percentage such as 80%.
                  x-kubernetes-int-or-string: true
                picker:
                  description: Settings that are handed to the picking machine as they are.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
            status:
              description: What the operator has seen.
              type: object
              properties:
                {{- include "orchard.conditions" . | nindent 16 }}
                picked:
                  description: How much fruit has been picked so far.
                  type: integer
{{- end }}
