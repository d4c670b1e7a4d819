{{- if and .Values.installCRDs .Values.crds.enabled }}{{ fail "set only one of installCRDs and crds.enabled" }}{{ end }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  values: {{ toJson .Values | quote }}
