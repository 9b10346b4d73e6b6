apiVersion: apiregistration.k8s.io/v1
kind: APIService
{{ include "telark.clusterMetadata" (list . "v1beta1.telark.io") }}
spec:
  group: telark.io
  version: v1beta1
  groupPriorityMinimum: 1000
  # CRDs get 100, so this is the version that kubectl and GitOps tools prefer.
  versionPriority: 200
  service: {name: telark-apiserver, namespace: {{ .Release.Namespace }}, port: {{ .Values.apiserver.port }}}
---
apiVersion: v1
kind: Service
{{ include "telark.metadata" (list . "telark-apiserver") }}
spec:
  selector: {{- include "telark.selector" "apiserver" | nindent 4 }}
  ports:
    - {name: https, port: {{ .Values.apiserver.port }}, targetPort: https}
---
apiVersion: apps/v1
kind: Deployment
{{ include "telark.metadata" (list . "telark-apiserver") }}
spec:
  replicas: {{ .Values.apiserver.replicas }}
  selector:
    matchLabels: {{- include "telark.selector" "apiserver" | nindent 6 }}
  template:
    metadata:
      labels: {{- include "telark.selector" "apiserver" | nindent 8 }}
    spec:
      serviceAccountName: telark-apiserver
      containers:
        - name: apiserver
          image: {{ include "telark.image" (list . "apiserver") }}
          args:
            {{- include "telark.sharedArgs" . | nindent 12 }}
            - --secure-port={{ .Values.apiserver.port }}
          ports:
            - {name: https, containerPort: {{ .Values.apiserver.port }}}
          readinessProbe:
            httpGet: {path: /readyz, port: https, scheme: HTTPS}
