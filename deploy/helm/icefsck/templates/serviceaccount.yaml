{{- if .Values.serviceAccount.create }}
apiVersion: v1
kind: ServiceAccount
{{ include "icefsck.metadata" (dict "root" . "name" (include "icefsck.serviceAccount" .) "annotations" .Values.serviceAccount.annotations) }}
{{- end }}
