{{- $dashboard := .Values.dashboard }}
{{- if $dashboard.enabled }}
apiVersion: v1
kind: ConfigMap
{{ include "icefsck.metadata" (dict "root" . "name" (print (include "icefsck.fullname" .) "-dashboard") "namespace" $dashboard.namespace "labels" $dashboard.labels "annotations" $dashboard.annotations) }}
data:
  {{- (.Files.Glob "grafana/*.json").AsConfig | nindent 2 }}
{{- end }}
