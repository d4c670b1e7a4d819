{{- define "orchard.labels" -}}
app.kubernetes.io/name: orchard
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end }}

{{- define "orchard.crdAnnotations" -}}
{{- if .Values.crds.keep -}}
annotations:
  helm.sh/resource-policy: keep
{{- end }}
{{- end }}

{{/* How the API server reaches a path of the webhook. Takes a list of the root context and the path. */}}
{{- define "orchard.clientConfig" -}}
{{- $root := index . 0 -}}
{{- if $root.Values.webhook.url -}}
url: {{ print $root.Values.webhook.url (index . 1) | quote }}
{{- else -}}
service:
  name: {{ $root.Release.Name }}-webhook
  namespace: {{ $root.Release.Namespace }}
  path: {{ index . 1 }}
{{- end }}
{{- with $root.Values.webhook.caBundle }}
caBundle: {{ . }}
{{- end }}
{{- end }}

{{- define "orchard.conditions" -}}
conditions:
  description: The operator's latest observations. Ready is true once it has acted on the spec.
  type: array
  x-kubernetes-list-type: map
  x-kubernetes-list-map-keys: [type]
  items:
    type: object
    required: [type, status]
    properties:
      type:
        description: What was observed, such as Ready.
        type: string
      status:
        description: Whether the condition holds.
        type: string
        enum: ["True", "False", Unknown]
      reason:
        description: The cause of the last change, in one word.
        type: string
      message:
        description: The cause of the last change, for people.
        type: string
{{- end }}

{{- define "orchard.objectHeader" -}}
apiVersion:
  type: string
kind:
  type: string
metadata:
  type: object
{{- end }}
