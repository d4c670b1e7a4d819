apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  values: {{ toJson .Values | quote }}
{{- if .Values.crds }}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: stones.bare.example.test
  labels:
    made-by: {{ .Release.Namespace }}.{{ .Release.Name }}.{{ .Values.colour }}
spec:
  group: bare.example.test
  scope: Namespaced
  names: {plural: stones, kind: Stone}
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
