{{- if .Values.crds.install }}
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: notes.annotated.example.test
  annotations: {{ toJson .Values.crds.annotations }}
spec:
  group: annotated.example.test
  scope: Namespaced
  names: {plural: notes, kind: Note}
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
{{- end }}
