{{- if not .Values.webhook.url }}
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-webhook
  namespace: {{ .Release.Namespace }}
  labels: {{- include "orchard.labels" . | nindent 4 }}
spec:
  selector: {{- include "orchard.labels" . | nindent 4 }}
  ports:
    - port: 443
      targetPort: webhook
{{- end }}
{{- if .Values.webhook.enabled }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: {{ .Release.Name }}
  labels: {{- include "orchard.labels" . | nindent 4 }}
webhooks:
  - name: validate.orchard.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    timeoutSeconds: {{ .Values.webhook.timeoutSeconds }}
    clientConfig: {{- include "orchard.clientConfig" (list . "/validate") | nindent 6 }}
    rules:
      - apiGroups: [orchard.example.com]
        apiVersions: ["*"]
        resources: ["*"]
        operations: [CREATE, UPDATE, DELETE]
        scope: {{ if .Values.webhook.onlyNamespace }}Namespaced{{ else }}"*"{{ end }}
    {{- with .Values.webhook.onlyNamespace }}
    namespaceSelector:
      matchLabels:
        kubernetes.io/metadata.name: {{ . | quote }}
    {{- end }}
{{- end }}
