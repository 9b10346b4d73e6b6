{{- if .Values.serviceMonitor.enabled }}
{{ include "telark.service" (list . "telark-metrics" "controllers" "metrics" 8080) }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: telark
  namespace: {{ .Release.Namespace }}
  labels: {{ merge (include "telark.labels" . | fromYaml) .Values.serviceMonitor.labels | toJson }}
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: telark}
  endpoints:
    - port: metrics
{{- end }}
