{{- if not .Values.crds.skip }}
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: latches.skipped.example.test
  annotations: {helm.sh/resource-policy: keep}
spec:
  group: skipped.example.test
  scope: Namespaced
  names: {kind: Latch, plural: latches}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              size: {type: integer}
              colour: {type: string}
{{- end }}
