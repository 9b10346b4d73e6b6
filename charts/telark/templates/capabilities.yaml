{{- if .Values.capabilities.enabled }}
{{ include "telark.deployment" (list . "capabilities") }}
            - --enable-leader-election
            {{- with .Values.capabilities }}
            {{- range $flag, $value := dict "engine-image" .engineImage "cluster-domain" .clusterDomain "ingress-class" .ingress.className "ingress-domain" .ingress.domain }}
            {{- if $value }}
            - {{ printf "--%s=%s" $flag $value | quote }}
            {{- end }}
            {{- end }}
            {{- end }}
          ports:
            - {name: metrics, containerPort: 8080}
            - {name: health, containerPort: 9440}
          readinessProbe:
            httpGet: {path: /readyz, port: health}
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            initialDelaySeconds: 30
{{ .Files.Get "capabilities/crds.yaml" }}
{{- end }}
