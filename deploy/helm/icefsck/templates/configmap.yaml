apiVersion: v1
kind: ConfigMap
{{ include "icefsck.metadata" (dict "root" .) }}
data:
  icefsck.yml: |
    {{- include "icefsck.config" . | nindent 4 }}
