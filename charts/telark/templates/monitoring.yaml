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
{{- if .Values.prometheusRule.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: telark
  namespace: {{ .Release.Namespace }}
  labels: {{ merge (include "telark.labels" . | fromYaml) .Values.prometheusRule.labels | toJson }}
spec: {{- .Files.Get "monitoring/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if .Values.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: telark-dashboard
  namespace: {{ .Release.Namespace }}
  labels: {{ merge (include "telark.labels" . | fromYaml) .Values.dashboard.labels | toJson }}
data:
  telark.json: {{ .Files.Get "monitoring/dashboard.json" | quote }}
{{- end }}
