{{- with .Values.certificates.certManager }}
{{- if .enabled }}
# Telark reads the Secret and publishes its ca.crt itself, so it needs no volume and no CA injector.
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "telark.metadata" (list $ "telark") }}
spec:
  secretName: telark-tls
  dnsNames: [telark-apiserver.{{ $.Release.Namespace }}.svc, telark-observer.{{ $.Release.Namespace }}.svc]
  issuerRef: {{ .issuerRef | default (dict "kind" "Issuer" "name" "telark-ca") | toJson }}
{{- if not .issuerRef }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "telark.metadata" (list $ "telark-self-signed") }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "telark.metadata" (list $ "telark-ca") }}
spec:
  isCA: true
  commonName: telark-ca
  secretName: telark-ca
  duration: 87600h
  privateKey: {rotationPolicy: Never}
  issuerRef: {kind: Issuer, name: telark-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "telark.metadata" (list $ "telark-ca") }}
spec:
  ca: {secretName: telark-ca}
{{- end }}
{{- end }}
{{- end }}
