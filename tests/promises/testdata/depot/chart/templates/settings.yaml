apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  user: {{ .Values.auth.user | quote }}
  password: {{ .Values.auth.password | quote }}
  retries: {{ .Values.retries | quote }}
  verbose: {{ .Values.verbose | quote }}
  version: {{ .Values.version | quote }}
